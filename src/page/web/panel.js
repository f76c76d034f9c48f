// The text beside the view.
/* exported listChoices, describeChoice, offerDownloads */

/** @param {string} background */
function swatch(background) {
  const element = make("span", "swatch");
  element.style.background = background;
  return element;
}

/**
 * @param {Choice[]} choices
 * @param {(choice: Choice) => void} onChoose
 */
function listChoices(choices, onChoose) {
  if (choices.length < 2) return;
  for (const choice of choices) {
    const checked = choice === choices[0];
    const button = Object.assign(make("input", ""), { type: "radio", name: "choice", checked });
    button.addEventListener("change", () => onChoose(choice));
    byId("choices").append(
      make(
        "label",
        "",
        button,
        swatch(choice.color),
        choice.name,
        make("b", "", choice.cost ?? "none"),
      ),
    );
  }
}

/**
 * @param {Result} result
 * @param {Choice} [choice]
 */
function describeChoice(result, choice) {
  const { figures = [], notes = [], ramps = [], roadbed = [], reason = "" } = choice ?? {};
  byId("figures").replaceChildren(
    ...figures.flatMap(([name, value]) => [make("dt", "", name), make("dd", "", value)]),
  );
  byId("notes").replaceChildren(
    ...[reason, ...notes].filter(Boolean).map((note) => make("p", "", `Note: ${note}.`)),
  );
  byId("legend").replaceChildren(
    ...[...ramps, ...result.ramps].map(({ title, low, high, colors }) =>
      make("div", "ramp", `${title}  ${low}`, swatch(`linear-gradient(to right, ${colors})`), high),
    ),
    ...[...roadbed, ...result.keys].map(({ name, color }) => make("div", "", swatch(color), name)),
    make("div", "", result.contours),
  );
  byId("recipe").textContent = result.recipe;
}

function offerDownloads() {
  const name = decodeURIComponent(location.pathname).replace(/^.*\/|\.html?$/gi, "") || "route";
  for (const format of ["gpx", "geojson"].filter((id) => document.getElementById(id))) {
    const button = byId(`save-${format}`, HTMLButtonElement);
    button.hidden = false;
    button.disabled = !byId(format).textContent;
    if (button.disabled) button.textContent = `No ${format.toUpperCase()}: too large`;
    button.addEventListener("click", async () => {
      const file = new Blob([await unpackBlock(format).blob()], {
        type: "application/octet-stream",
      });
      Object.assign(make("a", ""), {
        href: URL.createObjectURL(file),
        download: `${name}.${format}`,
      }).click();
    });
  }
}
