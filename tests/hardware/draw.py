# SPDX-License-Identifier: GPL-2.0-only
"""draw.py NODE: keep a render node busy for half of the time, through EGL and OpenGL ES 2.

It needs no display. The load is 50% because at 100% a figure that is too high looks right. For
each batch of triangles it prints three timestamps: when the batch began, when it had been
submitted, and when it was done.
"""

import ctypes
import os
import sys
import time
from ctypes import byref, c_char_p, c_float, c_int, c_void_p

BATCH_NS, BURST_NS = 50_000_000, 300_000_000
SIZE, MOST_TRIANGLES = 512, 1 << 16

EGL_PLATFORM_GBM, EGL_CONTEXT_CLIENT_VERSION, EGL_NONE = 0x31D7, 0x3098, 0x3038
GL_TRIANGLES, GL_ONE, GL_BLEND, GL_FLOAT, GL_RENDERER = 4, 1, 0xBE2, 0x1406, 0x1F01
GL_ARRAY_BUFFER, GL_STATIC_DRAW, GL_COLOR_ATTACHMENT0 = 0x8892, 0x88E4, 0x8CE0
GL_FRAMEBUFFER, GL_RENDERBUFFER, GL_RGB565 = 0x8D40, 0x8D41, 0x8D62
SHADERS = {
    0x8B31: b"attribute vec4 at; void main() { gl_Position = at; }",
    0x8B30: b"precision mediump float; void main() { gl_FragColor = sin(gl_FragCoord); }",
}


def open_context(node: str) -> ctypes.CDLL:
    gbm, egl, gl = map(ctypes.CDLL, ("libgbm.so.1", "libEGL.so.1", "libGLESv2.so.2"))
    gbm.gbm_create_device.restype = c_void_p
    egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = c_void_p
    gl.glGetString.restype = c_char_p

    device = c_void_p(gbm.gbm_create_device(os.open(node, os.O_RDWR)))
    display = c_void_p(device.value and egl.eglGetPlatformDisplay(EGL_PLATFORM_GBM, device, None))
    egl.eglInitialize(display, None, None)
    version = (c_int * 3)(EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE)
    context = c_void_p(egl.eglCreateContext(display, None, None, version))
    if not context or not egl.eglMakeCurrent(display, None, None, context):
        raise OSError("EGL has no driver for this device")
    # virgl's name includes the host's renderer, which may be llvmpipe, but its work does go
    # through the device.
    renderer = gl.glGetString(GL_RENDERER)
    if not renderer.startswith(b"virgl") and (b"llvmpipe" in renderer or b"softpipe" in renderer):
        raise OSError("Mesa would draw on the CPU, not on this device")
    return gl


def set_scene(gl: ctypes.CDLL) -> None:
    """Set up triangles that each cover the picture. Blending keeps the GPU from skipping any."""
    gl.glBindRenderbuffer(GL_RENDERBUFFER, 1)
    gl.glRenderbufferStorage(GL_RENDERBUFFER, GL_RGB565, SIZE, SIZE)
    gl.glBindFramebuffer(GL_FRAMEBUFFER, 1)
    gl.glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, 1)
    gl.glViewport(0, 0, SIZE, SIZE)
    gl.glEnable(GL_BLEND)
    gl.glBlendFunc(GL_ONE, GL_ONE)

    program = gl.glCreateProgram()
    for kind, text in SHADERS.items():
        shader = gl.glCreateShader(kind)
        gl.glShaderSource(shader, 1, byref(c_char_p(text)), None)
        gl.glCompileShader(shader)
        gl.glAttachShader(program, shader)
    gl.glBindAttribLocation(program, 0, b"at")
    gl.glLinkProgram(program)
    gl.glUseProgram(program)

    corners = bytes((c_float * 6)(-1, -1, 3, -1, -1, 3)) * MOST_TRIANGLES
    gl.glBindBuffer(GL_ARRAY_BUFFER, 1)
    gl.glBufferData(GL_ARRAY_BUFFER, ctypes.c_ssize_t(len(corners)), corners, GL_STATIC_DRAW)
    gl.glVertexAttribPointer(0, 2, GL_FLOAT, 0, 0, None)
    gl.glEnableVertexAttribArray(0)


def draw(gl: ctypes.CDLL) -> None:
    triangles, busy_ns = 1, 0
    while True:
        began = time.monotonic_ns()
        gl.glDrawArrays(GL_TRIANGLES, 0, 3 * triangles)
        gl.glFlush()
        submitted = time.monotonic_ns()
        gl.glFinish()
        done = time.monotonic_ns()
        if error := gl.glGetError():
            raise OSError(f"OpenGL error {error:#x}")
        print(began, submitted, done, flush=True)

        wanted = triangles * BATCH_NS // (done - began) + 1
        triangles = min(wanted, 2 * triangles, MOST_TRIANGLES)
        busy_ns += done - began
        if busy_ns > BURST_NS:
            time.sleep(min(busy_ns, 2 * BURST_NS) / 1e9)
            busy_ns = 0


if __name__ == "__main__":
    try:
        context = open_context(sys.argv[1])
        set_scene(context)
        draw(context)
    except OSError as problem:
        sys.exit(f"{problem}\nThe built-in load needs libegl1, libgles2 and libgl1-mesa-dri, and "
                 "access to the render node. Or name a load of your own.")
