import re
import shlex

from program import ROOT, candlefit


def test_the_tutorial_runs_and_prints_what_it_says(tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text()
    printed, quotations = "", 0
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "toml":
            (tmp_path / block.split()[1]).write_text(block)
        elif language == "sh":
            for line in block.splitlines():
                status = 3 if line.endswith("# status 3") else 0
                printed = candlefit(
                    *shlex.split(line, comments=True)[1:], status=status, cwd=tmp_path
                ).stdout
        else:
            assert block.strip() in printed
            quotations += 1
    assert quotations == 4
