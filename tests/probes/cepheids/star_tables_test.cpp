#include "probes/cepheids/star_tables.h"

#include "support/files.h"

namespace candlefit::cepheids {
namespace {

Sample stars_of(const std::string& table, Settings settings = {}, const std::string& hosts = "") {
  Scratch scratch;
  settings.table = {scratch.write("stars.txt", table), ""};
  if (!hosts.empty()) settings.hosts = {scratch.write("hosts.txt", hosts), ""};
  return read_stars(settings);
}

NearbySample nearby_of(const std::string& table, std::optional<double> distance_error = {}) {
  Scratch scratch;
  Settings settings;
  settings.milky_way = {{scratch.write("stars.txt", table), ""}, 0.1, distance_error};
  return read_nearby_stars(settings);
}

constexpr const char* kTwoHosts = "HOST PERIOD MAG MAGERR\na 10 24 0.1\nb 100 21 0.2\n";

}  // namespace

TEST(StarTables, FormsTheWesenheitMagnitudeFromASh0esTable) {
  const Sample sample = stars_of(
      "Host\tra\tdec   ID period V-I sigma H sigma metal-8.69 HST\n------------\n"
      "X1 1.0 2.0 77 10.0 1.00 0.11 24.00 0.44 0.05 HST\n\nX2 1.0 2.0 78 10.0 0.50 0.11 20.00 0.30 "
      "-0.3 GRND\n");
  const Star& star = sample.stars[0];
  EXPECT_EQ(std::tuple(star.name, star.log_period, star.error, star.metallicity),
            std::tuple("77", 1, 0.44, 0.05));
  EXPECT_NEAR(star.magnitude, 23.614, 1e-12);
  EXPECT_EQ(sample.systems, (std::vector<std::string>{"HST", "GRND"}));
}

TEST(StarTables, ReadsTheCoursesLayoutAndItsHosts) {
  const Sample sample = stars_of("# gal m_obs sigma_m P delta_logO_H\n12\t24.5\t0.3\t100\t0.4\n",
                                 {}, "# gal z\n12   0.007\n13 0.1\n");
  EXPECT_EQ(std::tuple(sample.stars[0].magnitude, sample.stars[0].log_period), std::tuple(24.5, 2));
  EXPECT_EQ(sample.hosts[0].redshift, 0.007);
  EXPECT_EQ(nearby_of("# d[kpc] m_obs P[days]\n1.5\t3\t10\n", 0.15).stars[0].distance_error, 0.15);
}

TEST(StarTables, OneGalaxyMayShareAnError) {
  Settings settings;
  settings.magnitude_error = 0.5;
  const Star star = stars_of("PERIOD,MAG,PERIODERR\n10,24,0.23025851\n", settings).stars[0];
  EXPECT_EQ(star.error, 0.5);
  EXPECT_NEAR(star.log_period_error, 0.01, 1e-9);
  EXPECT_THAT([] { stars_of("PERIOD,MAG\n10,24\n"); },
              refuses_with("line 1", "MAGERR", "magnitude_error"));
}

TEST(StarTables, DropsWhatTheLimitsExclude) {
  Settings settings;
  settings.only = {"a"};
  settings.period_range = {5, 50};
  settings.magnitude_limits = {{"a", 25}};
  const Sample sample = stars_of(
      std::string(kTwoHosts) + "a 4 24 0.1\na 10 25.1 0.1\na 10 24 0.1\na 10 99 0.1\n", settings);
  const auto reason = [](const char* part) {
    return testing::Field(&RowRemark::reason, testing::HasSubstr(part));
  };
  EXPECT_THAT(
      sample.provenance.dropped,
      testing::ElementsAre(reason("only"), reason("period_range"), reason("magnitude_limit"),
                           reason("copy of line 2"), reason("MAG is outside")));
  EXPECT_EQ(std::tuple(sample.provenance.read, sample.provenance.used, sample.hosts.size()),
            std::tuple(6, 1, 1));
}

TEST(StarTables, RefusesWhatCannotBeMeant) {
  Settings mistyped;
  mistyped.only = {"bb"};
  EXPECT_THAT([&] { stars_of(kTwoHosts, mistyped); },
              refuses_with("no host 'bb'", "nearest is 'b'"));
  EXPECT_THAT([] { stars_of("PERIOD MAG MAGERR METALLICITY\n10 24 0.1 8.9\n"); },
              refuses_with("line 2", "8.69"));
  EXPECT_THAT([] { stars_of(kTwoHosts, {}, "HOST z\na 1500\n"); },
              refuses_with("hosts.txt, line 2, column z"));
  EXPECT_THAT([] { stars_of(kTwoHosts, {}, "HOST MU\na 30\n"); }, refuses_with("MUERR"));
  EXPECT_THAT([] { stars_of(kTwoHosts, {}, "HOST z\nc 0.01\n"); },
              refuses_with("none of the hosts"));
  EXPECT_THAT([] { nearby_of("PERIOD MAG DISTANCE\n10 3 1500\n", 1); }, refuses_with("kpc"));
  EXPECT_THAT([] { nearby_of("PERIOD MAG PARALLAX\n10 3 1\n", 1); },
              refuses_with("parallax_error"));
}

}  // namespace candlefit::cepheids
