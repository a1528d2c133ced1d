"""The child process of `desktop.py`: starts Qt and OpenGL, and prints each step that it reaches."""

import os
import sys


def _report(step: str, detail: object = "") -> None:
    print(f"\ntrial {step}: {detail}", flush=True)


def _try_desktop() -> None:
    try:
        from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
        from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext
    except ImportError as error:
        _report("unloadable", error)
        return

    def relay(level: QtMsgType, _context: QMessageLogContext, text: str) -> None:
        print(text, flush=True)
        if level == QtMsgType.QtFatalMsg:
            os._exit(1)  # Before Qt aborts, which would leave a core file or a crash dialog.

    qInstallMessageHandler(relay)
    application = QGuiApplication(sys.argv[:1])
    _report("platform", application.platformName())
    if application.platformName() in ("offscreen", "minimal"):
        return
    context, surface = QOpenGLContext(), QOffscreenSurface()
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        return
    version = context.format().majorVersion(), context.format().minorVersion()
    _report("opengl", f"OpenGL {'ES ' if context.isOpenGLES() else ''}{version[0]}.{version[1]}")
    float_textures = version >= (3, 0) or context.hasExtension(b"GL_ARB_texture_float")
    array_textures = context.hasExtension(b"GL_EXT_texture_array")
    if version >= (2, 1) and float_textures and array_textures and not context.isOpenGLES():
        _report("passed")


if __name__ == "__main__":
    _try_desktop()
    os._exit(0)  # Skips the teardown, which only costs time.
