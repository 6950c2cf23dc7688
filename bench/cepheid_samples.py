"""The ten simulated stars of F. Capel's Bayesian Workflow course: (period in days, magnitude)."""

TEN_STARS = [
    (71.5, 21.30057715),
    (45.0, 22.89477067),
    (19.9, 24.63106411),
    (30.6, 22.72569458),
    (8.8, 26.29936958),
    (75.2, 22.34729756),
    (21.5, 24.19867534),
    (22.0, 24.64700615),
    (34.5, 23.19478031),
    (87.4, 21.94968928),
]
TEN_STAR_MODULUS = 31.654966
