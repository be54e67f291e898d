"""`stats` and `doctor`."""

from dataclasses import asdict

import typer

from kgctl.cli.common import DeviceOption, Format, FormatOption, HomeOption, ModelsOption, print_json

app = typer.Typer()


@app.command()
def stats(output_format: FormatOption = Format.TEXT, home: HomeOption = None) -> None:
    """Count the papers, mechanisms and relations in the store."""
    from kgctl.jobs import status
    from kgctl.jobs.home import FIRST_INGEST

    counts = asdict(status.stats(home=home))
    if output_format is Format.JSON:
        print_json(counts)
        return
    for name, count in counts.items():
        typer.echo(f"{count:>10,}  {name.replace('_', ' ')}")
    if not counts["papers"]:
        typer.echo(f"Nothing is ingested yet. Try `{FIRST_INGEST}`.", err=True)


@app.command()
def doctor(
    output_format: FormatOption = Format.TEXT,
    models: ModelsOption = None,
    device: DeviceOption = "auto",
    home: HomeOption = None,
) -> None:
    """Check the device, the models, FAISS, the store and Neo4j, and say how to mend each."""
    from kgctl.cli.terminal import printable
    from kgctl.jobs import status

    checks = status.doctor(device=device, models=models, home=home)
    if output_format is Format.JSON:
        print_json([asdict(check) for check in checks])
    else:
        for check in checks:
            typer.echo(printable(f"{'ok' if check.ok else 'FAIL':<5} {check.name:<7} {check.detail}"))
            if check.fix:
                typer.echo(printable(f"{'':<14}{check.fix}"))
    if not all(check.ok for check in checks):
        raise typer.Exit(1)
