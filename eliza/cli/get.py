"""`eliza get`: download a script or dialogues that are not ours to ship."""

import click

from eliza.downloads import DOWNLOADS, fetch


@click.command()
@click.argument("name", type=click.Choice(list(DOWNLOADS)))
@click.option("--mirror", metavar="URL", envvar="ELIZA_MIRROR", help="Fetch the file from this folder, not GitHub.")
@click.option("--force", is_flag=True, help="Replace a copy that differs from the published file.")
def command(name: str, mirror: str | None, force: bool) -> None:
    """Download Weizenbaum's script or the AnnoMI dialogues.

    The file comes from a pinned commit and its sha256 is checked. Other commands then take it by name.
    """
    download = DOWNLOADS[name]
    fresh = fetch(download, mirror=mirror, force=force)
    click.echo(f"{'Saved' if fresh else 'Already there:'} {download.path} (sha256 checked)")
    click.echo(download.credit)
    click.echo(f"Try: {download.example}")
