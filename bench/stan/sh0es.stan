// examples/sh0es_cepheids.toml, with every parameter shifted and scaled to be near N(0, 1).
data {
  int N;
  int H;
  array[N] int host;
  matrix[N, 3] x;            // log10(P / 10 days), [O/H], and whether it was seen from the ground
  vector[N] magnitude;
  vector[N] error;
  vector[H] guess;           // of each modulus
  array[2] int anchor;
}
parameters {
  real<offset=-5.9, multiplier=0.03> intercept;
  real<offset=-3.3, multiplier=0.02> slope;  // its bound at 0 is 200 deviations away
  real<offset=-0.2, multiplier=0.03> metallicity;
  real<multiplier=0.02> ground;
  vector<offset=guess, multiplier=0.07>[H] mu;
}
model {
  intercept ~ normal(0, 10);
  slope ~ normal(-5, 5);
  metallicity ~ normal(0, 2);
  ground ~ normal(0, 0.1);
  mu[anchor] ~ normal([29.398, 18.477], [0.032, 0.0263]);
  vector[H] level = mu + intercept;
  magnitude ~ normal_id_glm(x, level[host], [slope, metallicity, ground]', error);
}
