"""A sandbox of containers: a hub for each network, and a guest for each command or service of another image."""

import itertools
import os
import shutil
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import cast

from evaluator.errors import MachineError
from evaluator.sandbox import layout
from evaluator.sandbox.base import BaseSandbox
from evaluator.sandbox.docker.containers import Container, Containers, Spec
from evaluator.sandbox.docker.engine import Engine, Image
from evaluator.sandbox.docker.hub import Hub, Inside, NoBridgeError
from evaluator.sandbox.docker.versions import PYTHONS, official_images
from evaluator.sandbox.inside import python_arguments
from evaluator.sandbox.inside.frames import OUTPUT, STATUS, frame
from evaluator.sandbox.layout import Bind
from evaluator.sandbox.options import Options
from evaluator.sandbox.protocol import Command, ImageService, NotAvailableError, Running
from evaluator.sandbox.station import Station, Tree
from evaluator.sandbox.toolchain import Toolchain, inner_path

BRIDGE_IMAGE = f"python:{PYTHONS[0]}-slim"
"""The hubs' image where the sandbox's own has no Python."""
_IN_FOLDER = 'exec 2>&1; cd "$1" || exit 127; exec /bin/sh -c "$2"'
_IMAGES_OWN = {
    Path(prefix, part) for prefix in ("/", "/usr", "/usr/local") for part in ("", "bin", "lib", "lib64", "include")
}


class Docker(BaseSandbox):
    name = "docker"

    def __init__(self, folder: Path, options: Options, cleanup: ExitStack) -> None:
        self._engine = engine = cleanup.enter_context(closing(Engine(options.progress)))
        self._containers = Containers(engine, folder, options.resources)
        cleanup.callback(self._containers.clear_leftovers)
        names = [options.image] if options.image else list(official_images(folder / "app"))
        self._image = engine.image(options.image) if options.image else engine.combined(*names)
        self._hub_image = self._image
        self._guests = itertools.count()
        self._service_numbers = itertools.count()
        super().__init__(folder, options, cleanup)
        self.notes.append(f"Docker ran it in {' with '.join(names)}.")

    def start(self, command: Command) -> Running:
        self._hand_over(self.workspace, self.home)
        image = self._engine.image(command.image) if command.image else self._image
        if image.id == self._hub_image.id:
            return super().start(replace(command, image=None))
        hub = self._station(command.network)
        entrypoint = ["/bin/sh", "-c", _IN_FOLDER, "sh", self._folder_of(command), command.script]
        spec = replace(self._spec(image), entrypoint=entrypoint, env=self._variables(command, self._path(image)))
        return self._watched(partial(self._start_guest, spec, hub), command.log)

    def start_service(self, service: ImageService) -> Running:
        """It sees nothing of the app. Its volumes start empty, and lie where the app cannot swap them for links."""
        image = self._engine.image(service.image)
        data = self._folder / f"volumes-{next(self._service_numbers)}"
        binds = [Bind(data / str(number), volume, True) for number, volume in enumerate(image.volumes)]
        for bind in binds:
            bind.source.mkdir(parents=True, exist_ok=True)
            self._hand_over(bind.source)
        spec = Spec(image, binds, arguments=service.arguments, env=service.env)
        return self._watched(partial(self._start_guest, spec, self._serving), service.log)

    def _find_toolchain(self) -> Toolchain:
        return Toolchain(versions=[self._image.id], node_prefix=None if self._options.image else Path("/usr/local"))

    def _write_files(self) -> None:
        super()._write_files()
        layout.write_etc(self._folder, *self._containers.user)
        self._hand_over(self._folder / "bin", self._folder / "inside", self.workspace, self.home)
        for file in filter(Path.is_file, self._folder.iterdir()):
            file.chmod(0o644)  # Whatever the caller's umask is.

    def _environment(self) -> dict[str, str]:
        return self._hub_image.env | self._path(self._hub_image)

    def _path(self, image: Image) -> dict[str, str]:
        launchers, own = self._inner("bin"), image.env.get("PATH")
        return {"PATH": f"{launchers}:{own}" if own else self._toolchain.search_path(launchers)}

    def _launch(self) -> Station:
        try:
            return self._launch_hub()
        except NoBridgeError:
            if self._stations:
                raise
        self._hub_image = self._engine.image(BRIDGE_IMAGE)
        return self._launch_hub()

    def _launch_hub(self) -> Hub:
        bridge = python_arguments(self._inner(""), "bridge", self._options.resources.memory_megabytes << 20)
        spec = replace(self._spec(self._hub_image), entrypoint=["python3", *bridge])
        with ExitStack() as on_failure:
            hub = on_failure.enter_context(closing(Hub(self._containers.start(spec, NoBridgeError))))
            if not hub.can_write(self.inner_workspace):
                raise MachineError(
                    f"Docker's containers cannot write to {self._folder}. Set TMPDIR to a folder that the engine "
                    "shares for writing, with its owners as they are."
                )
            on_failure.pop_all()
        return hub

    def _start_guest(self, spec: Spec, station: Station) -> tuple[socket.socket, Tree]:
        """The hub knows the guest's processes by a mount that only they have."""
        hub, mark = cast(Hub, station), f"/.guest-{next(self._guests)}"
        spec = replace(spec, joins=hub.id, empty_folders=[*spec.empty_folders, mark])
        container = self._launched.enter_context(closing(self._containers.start(spec, NotAvailableError)))
        ours, theirs = socket.socketpair()
        threading.Thread(target=_speak_as_keeper, args=(container, hub, theirs), daemon=True).start()
        return ours, Inside(hub, mark)

    def _spec(self, image: Image) -> Spec:
        # In most images no other user may enter root's home.
        in_roots_home = any(bind.target.startswith("/root/") for bind in self._binds)
        return Spec(image, self._binds, empty_folders=["/root"] if in_roots_home else [])

    @cached_property
    def _binds(self) -> list[Bind]:
        return [*self._host_files(), *layout.binds(self._folder, self._options.read_only)]

    def _host_files(self) -> Iterator[Bind]:
        """Certificates are copied, since an engine in a virtual machine sees only a few of the host's folders."""
        wanted = {*self._registries.files, *self._toolchain.files} - _IMAGES_OWN
        for number, path in enumerate(layout.outermost(filter(os.path.exists, wanted))):
            source = path.resolve()
            if path in self._registries.files and path.is_file():
                source = Path(shutil.copyfile(path, self._folder / f"host-{number}"))
                source.chmod(0o644)
            yield Bind(source, inner_path(path))

    def _hand_over(self, *folders: Path) -> None:
        """Gives the containers' user what root has written. No link is followed, even one made meanwhile."""
        if self._containers.is_callers or not hasattr(os, "fwalk"):
            return
        user = self._containers.user
        for folder in folders:
            with suppress(RecursionError):
                for _, _, files, parent in os.fwalk(folder):
                    for name in (".", *files):
                        with suppress(OSError):
                            if os.stat(name, dir_fd=parent, follow_symlinks=False).st_uid != user[0]:
                                os.chown(name, *user, dir_fd=parent, follow_symlinks=False)


def _speak_as_keeper(container: Container, hub: Hub, channel: socket.socket) -> None:
    with channel, suppress(OSError):
        for _, data in container.output():
            channel.sendall(frame(OUTPUT, data))
        status, had_no_memory = container.ending()
        hub.kernel_kills += had_no_memory
        channel.sendall(frame(STATUS, b"%d" % status))
