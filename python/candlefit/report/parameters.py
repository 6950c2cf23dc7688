"""Which parameters come first, and what they are called in print."""

from collections.abc import Collection

# In order of interest: the LaTeX symbol, if there is one, and the meaning.
MAIN = {
    "Om": (r"\Omega_\mathrm{m}", "matter density"),
    "w": ("w", "dark energy's equation of state"),
    "wa": ("w_a", "its change with the scale factor"),
    "Ok": (r"\Omega_k", "curvature"),
    "q0": ("q_0", "deceleration"),
    "j0": ("j_0", "jerk"),
    "H0": ("H_0", "Hubble constant, km/s/Mpc"),
    "h_rd": (r"h\,r_\mathrm{d}", "sound horizon times h, Mpc"),
    "ombh2": (r"\Omega_\mathrm{b}h^2", "baryon density"),
    "alpha": (r"\alpha", "stretch coefficient"),
    "beta": (r"\beta", "colour coefficient"),
    "MB": ("M_B", "absolute magnitude of supernovae"),
    "mu_offset": (r"\Delta\mu", "offset of the Hubble diagram"),
    "dust_beta": (r"\beta_\mathrm{dust}", "colour coefficient of dust"),
    "sigma_MB": (r"\sigma_{M_B}", "intrinsic scatter of supernovae"),
    "delta_0": (r"\delta_0", "host-mass step today"),
    "pl_intercept": ("", "Cepheid magnitude at the pivot period"),
    "pl_slope": ("", "period-luminosity slope"),
    "pl_metallicity": ("", "metallicity coefficient"),
    "pl_scatter": ("", "intrinsic scatter of Cepheids"),
    "mu": (r"\mu", "distance modulus"),
}
SYMBOLS = {name: latex for name, (latex, _) in MAIN.items()} | {
    "sigma_x1": r"\sigma_{x_1}",
    "sigma_c": r"\sigma_c",
    "rho_MB_x1": r"\rho_{M_B,x_1}",
    "rho_MB_c": r"\rho_{M_B,c}",
    "rho_x1_c": r"\rho_{x_1,c}",
    "delta_mu": r"\delta\mu",
    "delta_inf": r"\delta_\infty",
    "delta_ratio": r"\delta_\infty/\delta_0",
    "dust_tau": r"\tau_\mathrm{dust}",
    "mean_x1": r"\bar{x}_1",
    "mean_c": r"\bar{c}",
    "systematic": r"\xi",
}


def split_name(name: str) -> tuple[str, str | None]:
    """Splits cut[deep] into cut and deep."""
    base, bracket, rest = name.partition("[")
    return base, rest[:-1] if bracket else None


def symbol(base: str) -> str:
    """LaTeX for mathematics mode, or nothing if the name itself serves."""
    return SYMBOLS.get(base, "")


def meaning(name: str) -> str:
    return MAIN.get(split_name(name)[0], ("", ""))[1]


def main_parameters(names: Collection[str]) -> list[str]:
    """The headline parameters among these, or the first few if there are none."""
    return [name for name in MAIN if name in names] or list(names)[:6]


def elements(names: Collection[str], base: str) -> dict[str, str]:
    """The full name of each survey's or host's parameter called `base`."""
    parts = {name: split_name(name) for name in names}
    return {part: name for name, (own, part) in parts.items() if own == base and part is not None}
