import switchback

study = switchback.Study("data/jacksboro.tif", max_climb="15%")
route = study.route((-84.39, 36.70), (-84.23, 36.49))
print(route.time_s, route.length_m)
route.save("route.gpx")
