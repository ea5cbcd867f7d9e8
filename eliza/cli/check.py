"""`eliza check`: list a script's faults, and what in it never fires."""

import json
import sys

import click

from eliza.script.note import file_of
from eliza.terminal import printable
from eliza.workbench.checking import Report, check
from eliza.workbench.diagnostics import render
from eliza.workbench.options import counted, encoding_option
from eliza.workbench.parts import path_of, without_parts


@click.command()
@click.argument("scripts", metavar="SCRIPT...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON array of the findings, for an editor.")
@click.option("--strict", is_flag=True, help="Exit with 1 on warnings too.")
@encoding_option
def command(scripts: tuple[str, ...], as_json: bool, strict: bool, encoding: str | None) -> None:
    """List a script's faults, rules that never fire, and likely slips.

    The exit status is 1 if there is an error.
    """
    reports = [check(script, encoding) for script in without_parts(scripts, encoding)]
    if as_json:
        records = [
            {"file": path_of(report.name, file_of(fault.line)), "severity": severity, **fault._asdict()}
            for report in reports
            for fault, severity in report.findings
        ]
        click.echo(json.dumps(records, indent=2))
    else:
        click.echo("\n".join(_described(report, encoding) for report in reports))
    sys.exit(int(any(report.findings if strict else report.count_of("error") for report in reports)))


def _described(report: Report, encoding: str | None) -> str:
    shown = [
        render(fault, report.name, report.source, severity, encoding=encoding) + "\n"
        for fault, severity in report.findings
    ]
    counts = [counted(count, severity) for severity in ("error", "warning") if (count := report.count_of(severity))]
    return "\n".join([*shown, printable(f"{report.name}: {', '.join(counts) or 'no faults'}")])
