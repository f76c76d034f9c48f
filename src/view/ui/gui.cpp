#include "view/ui/gui.h"

#include <fontconfig/fontconfig.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <osg/Drawable>
#include <osg/Texture2D>
#include <set>

namespace switchback::view {
namespace {

using Event = osgGA::GUIEventAdapter;

/// A letter is its lower-case code.
int plain_key(int key) { return key >= 'A' && key <= 'Z' ? key - 'A' + 'a' : key; }

struct Keyboard {
  std::set<int> held;
  /// The key that went down in this frame, if one did.
  int struck = 0;
  bool is_repeat = false;
};

Keyboard& keyboard() {
  static Keyboard one;
  return one;
}

/// The keys that ImGui's own widgets use.
constexpr std::array<std::pair<ImGuiKey, int>, 10> widget_keys{
    {{ImGuiKey_Tab, Event::KEY_Tab},
     {ImGuiKey_LeftArrow, Event::KEY_Left},
     {ImGuiKey_RightArrow, Event::KEY_Right},
     {ImGuiKey_Home, Event::KEY_Home},
     {ImGuiKey_End, Event::KEY_End},
     {ImGuiKey_Delete, Event::KEY_Delete},
     {ImGuiKey_Backspace, Event::KEY_BackSpace},
     {ImGuiKey_Enter, Event::KEY_Return},
     {ImGuiKey_Escape, Event::KEY_Escape},
     {ImGuiKey_A, 'a'}}};

void tell_keys(const std::set<int>& held, ImGuiIO& io) {
  const bool control = held.contains(Event::KEY_Control_L) || held.contains(Event::KEY_Control_R);
  const bool shift = held.contains(Event::KEY_Shift_L) || held.contains(Event::KEY_Shift_R);
#if IMGUI_VERSION_NUM >= 18900
  io.AddKeyEvent(ImGuiMod_Ctrl, control);
  io.AddKeyEvent(ImGuiMod_Shift, shift);
  for (const auto& [name, key] : widget_keys) io.AddKeyEvent(name, held.contains(key));
#else
  io.KeyCtrl = control;
  io.KeyShift = shift;
  for (const auto& [name, key] : widget_keys) {
    io.KeyMap[name] = name;
    io.KeysDown[name] = held.contains(key);
  }
#endif
}

class GuiDrawable final : public osg::Drawable {
 public:
  GuiDrawable() {
    setUseDisplayList(false);
    setCullingActive(false);
  }

  void drawImplementation(osg::RenderInfo& info) const override {
    const ImDrawData* data = ImGui::GetDrawData();
    osg::State& state = *info.getState();
    state.disableAllVertexArrays();
    state.unbindVertexBufferObject();
    state.unbindElementBufferObject();
    state.setClientActiveTextureUnit(0);
    glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
    glPushAttrib(GL_SCISSOR_BIT | GL_CURRENT_BIT);
    glEnable(GL_SCISSOR_TEST);
    for (const GLenum array : {GL_VERTEX_ARRAY, GL_TEXTURE_COORD_ARRAY, GL_COLOR_ARRAY})
      glEnableClientState(array);
    for (int i = 0; data != nullptr && i < data->CmdListsCount; ++i) {
      const ImDrawList& list = *data->CmdLists[i];
      for (const ImDrawCmd& command : list.CmdBuffer) {
        if (command.ElemCount > 0) draw(list, command, data->DisplaySize.y);
      }
    }
    glPopAttrib();
    glPopClientAttrib();
  }

 private:
  static void draw(const ImDrawList& list, const ImDrawCmd& command, float height) {
    const ImDrawVert& first = list.VtxBuffer[static_cast<int>(command.VtxOffset)];
    const ImVec4 clip = command.ClipRect;
    glVertexPointer(2, GL_FLOAT, sizeof(first), &first.pos);
    glTexCoordPointer(2, GL_FLOAT, sizeof(first), &first.uv);
    glColorPointer(4, GL_UNSIGNED_BYTE, sizeof(first), &first.col);
    glScissor(static_cast<int>(clip.x), static_cast<int>(height - clip.w),
              static_cast<int>(clip.z - clip.x), static_cast<int>(clip.w - clip.y));
    glDrawElements(GL_TRIANGLES, static_cast<int>(command.ElemCount),
                   sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                   list.IdxBuffer.Data + command.IdxOffset);
  }
};

/// The system's sans-serif font if there is one, else ImGui's own.
osg::ref_ptr<osg::Texture2D> load_font(ImFontAtlas& atlas) {
  using Pattern = std::unique_ptr<FcPattern, void (*)(FcPattern*)>;
  const Pattern wanted(
      FcNameParse(reinterpret_cast<const FcChar8*>("DejaVu Sans,sans-serif:fontformat=TrueType")),
      FcPatternDestroy);
  FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result{};
  const Pattern match(FcFontMatch(nullptr, wanted.get(), &result), FcPatternDestroy);
  static constexpr std::array<ImWchar, 5> letters{0x20, 0x24F, 0x370, 0x4FF,
                                                  0};  // Latin, Greek, Cyrillic.
  if (FcChar8* file = nullptr;
      match && FcPatternGetString(match.get(), FC_FILE, 0, &file) == FcResultMatch) {
    atlas.AddFontFromFileTTF(reinterpret_cast<const char*>(file), 15, nullptr, letters.data());
  }
  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  atlas.GetTexDataAsRGBA32(&pixels, &width, &height);
  const osg::ref_ptr image(new osg::Image);
  image->allocateImage(width, height, 1, GL_RGBA, GL_UNSIGNED_BYTE);
  std::memcpy(image->data(), pixels, image->getTotalSizeInBytes());
  osg::ref_ptr texture(new osg::Texture2D(image));
  texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
  return texture;
}

void apply_style(ImGuiStyle& style) {
  ImGui::StyleColorsLight(&style);
  style.WindowPadding = {10, 8};
  style.ItemSpacing = {7, 4};
  style.FramePadding = {6, 3};
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.WindowBorderSize = 0;
  style.ScrollbarSize = 9;
  style.Colors[ImGuiCol_WindowBg] = style.Colors[ImGuiCol_PopupBg] = {0.955F, 0.955F, 0.945F, 1};
  style.Colors[ImGuiCol_Text] = {0.125F, 0.14F, 0.17F, 1};
  style.Colors[ImGuiCol_TextDisabled] = {0.42F, 0.44F, 0.48F, 1};
  style.Colors[ImGuiCol_Header] = style.Colors[ImGuiCol_TableHeaderBg] = {0.86F, 0.88F, 0.9F, 1};
  style.Colors[ImGuiCol_Button] = style.Colors[ImGuiCol_SliderGrab] = {0.78F, 0.85F, 0.93F, 1};
}

/// Returns true for a press or a release.
bool feed(const Event& event, ImGuiIO& io) {
  const Event::EventType type = event.getEventType();
  if (type == Event::KEYDOWN || type == Event::KEYUP) {
    const int key = plain_key(event.getUnmodifiedKey());
    Keyboard& keys = keyboard();
    if (type == Event::KEYDOWN) {
      keys.struck = key;
      keys.is_repeat = !keys.held.insert(key).second;
    } else {
      keys.held.erase(key);
    }
    tell_keys(keys.held, io);
    if (type == Event::KEYDOWN && event.getKey() >= ' ' && event.getKey() < 256)
      io.AddInputCharacter(event.getKey());
    return true;
  }
  if (type == Event::SCROLL) {
    io.MouseWheel += event.getScrollingMotion() == Event::SCROLL_UP     ? 1
                     : event.getScrollingMotion() == Event::SCROLL_DOWN ? -1
                                                                        : 0;
    return false;
  }
  if ((type & (Event::PUSH | Event::DOUBLECLICK | Event::RELEASE | Event::MOVE | Event::DRAG)) == 0)
    return false;
  io.MousePos = {event.getX(), event.getMouseYOrientation() == Event::Y_INCREASING_UPWARDS
                                   ? io.DisplaySize.y - event.getY()
                                   : event.getY()};
  if (type == Event::MOVE || type == Event::DRAG) return false;
  io.MouseDown[event.getButton() == Event::LEFT_MOUSE_BUTTON    ? 0
               : event.getButton() == Event::RIGHT_MOUSE_BUTTON ? 1
                                                                : 2] = type != Event::RELEASE;
  return true;
}

}  // namespace

bool is_pressed(int key, bool counts_repeats) {
  return keyboard().struck == key && (counts_repeats || !keyboard().is_repeat);
}

Gui::Gui() : camera_(new osg::Camera) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
#if IMGUI_VERSION_NUM >= 18900
  io.ConfigInputTrickleEventQueue = false;  // begin_frame() does that, for every version.
#endif
  keyboard() = {};
  tell_keys({}, io);
  apply_style(ImGui::GetStyle());

  camera_->setReferenceFrame(osg::Transform::ABSOLUTE_RF);
  camera_->setRenderOrder(osg::Camera::POST_RENDER);
  camera_->setComputeNearFarMode(osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR);
  camera_->setClearMask(0);
  camera_->addChild(new GuiDrawable);
  osg::StateSet& state = *camera_->getOrCreateStateSet();
  state.setTextureAttributeAndModes(0, load_font(*io.Fonts));
  state.setMode(GL_BLEND, osg::StateAttribute::ON);
  for (const GLenum mode : {GL_DEPTH_TEST, GL_LIGHTING})
    state.setMode(mode, osg::StateAttribute::OFF);
}

Gui::~Gui() { ImGui::DestroyContext(); }

void Gui::begin_frame(int width, int height, double seconds) {
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(width), static_cast<float>(height)};
  io.DeltaTime = static_cast<float>(std::clamp(seconds, 1e-4, 0.1));
  keyboard().struck = 0;
  // What a click opens takes ImGui two frames to lay out, and the next click waits for that.
  resting_frames_ = std::max(resting_frames_ - 1, 0);
  for (bool is_edge = resting_frames_ > 0; !is_edge && !events_.empty(); events_.pop_front()) {
    is_edge = feed(*events_.front(), io);
    if (events_.front()->getEventType() == Event::RELEASE) resting_frames_ = 3;
  }
  camera_->setViewport(0, 0, width, height);
  camera_->setProjectionMatrixAsOrtho2D(0, width, height, 0);
  ImGui::NewFrame();
}

void Gui::end_frame() { ImGui::Render(); }

}  // namespace switchback::view
