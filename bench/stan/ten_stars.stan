data {
  int N;
  matrix[N, 1] log_period;
  vector[N] absolute;
}
parameters {
  real intercept;
  vector<upper=0>[1] slope;
}
model {
  intercept ~ normal(0, 10);
  slope ~ normal(-5, 5);
  absolute ~ normal_id_glm(log_period, intercept, slope, 0.5);
}
