"""Opening the workbook in JupyterLab."""

import shutil
from pathlib import Path
from typing import Any

from svddlib import paths
from svddlib.tools.files import atomic

FIRST_LESSON = "notebooks/00_start_here.ipynb"

# An upload reaches the kernel as one websocket message, and above its limit the server drops the connection.
_LARGEST_UPLOAD = 2**30


def copy_workbook(folder: Path) -> list[Path]:
    """Copy the lessons, data and examples that `folder` lacks, and return them. No file is replaced."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the workbook.")
    sources = [*paths.NOTEBOOKS.glob("*.ipynb"), *paths.DATA.glob("*"), *paths.EXAMPLES.glob("*")]
    copied = []
    for source in sorted(filter(Path.is_file, sources)):
        target = folder / source.relative_to(paths.WORKBOOK)
        if not (target.exists() or target.is_symlink()):
            target.parent.mkdir(parents=True, exist_ok=True)
            with atomic(target) as scratch:
                shutil.copyfile(source, scratch)
            copied.append(target)
    return copied


def _without_announcements(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """The page's settings, less the box that asks about Jupyter news: the workbook needs no network."""
    disabled = [*page.get("disabledExtensions", []), "@jupyterlab/apputils-extension:announcements"]
    return page | {"disabledExtensions": disabled}


def serve(folder: Path, options: list[str]) -> None:
    """Serve `folder` to this machine alone, behind Jupyter's token, starting at the first lesson."""
    from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
    from jupyterlab.labapp import LabApp

    class PromptConnection(ZMQChannelsWebsocketConnection):
        """By default TCP holds a frame back until the browser has acknowledged the message before it."""

        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    LabApp.initialize_server(
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            "--ServerApp.ip=127.0.0.1",
            "--ServerApp.kernel_spec_manager_class=svddlib.tools.notebooks.OwnKernel",
            f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            *options,
        ],
        kernel_websocket_connection_class=PromptConnection,
        tornado_settings={
            "websocket_max_message_size": _LARGEST_UPLOAD,
            "page_config_hook": _without_announcements,
        },
    ).start()
