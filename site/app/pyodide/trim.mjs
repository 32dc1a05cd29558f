// Cut Pyodide's script down to what a worker of ours uses. It is read on every visit.
//
// Python and JavaScript share no objects here, so the bridge between them goes, and a worker has
// no screen, speakers or network, so Emscripten's libraries for those go too.

/** Emscripten's functions for graphics, sound, input devices and the network. */
const DEVICES = new RegExp(
  [
    /^_?(emscripten_)?(gl|glut|glew|egl|al|alc)[A-Z]|(SDL|Mix|TTF|IMG)_|Color$|RGBA$|zoomSurface/,
    /webgl|websocket|wget|worker|preload|load_script|main_loop|_callback|_event$|_listener/,
    /fullscreen|pointerlock|gamepad|orientation|canvas|screen_size|battery|vibrate|mouse/,
    /window_title|element_css|animation_frame|visibility|device_pixel|async_(call|run_script)/,
  ]
    .map(({ source }) => source)
    .join("|"),
);

const EDITS = [
  // The build runs this script under Node, where it must behave as it does in a page.
  [/var ENVIRONMENT_IS_NODE=.*?;var ENVIRONMENT_IS_SHELL=.*?;/, ""],
  [/\bENVIRONMENT_IS_(NODE|SHELL)\b/g, "false"],
  [/import\.meta\.url/g, '""'],
  // This throws, and to find the line V8 would parse the whole script again.
  [/try\{scriptDirectory=new URL\(.*?\}catch\{\}/, ""],
  // No address here has its top bit set, so the exports need not be copied and wrapped.
  [/wasmExports=applySignatureConversions\(wasmExports\);/, ""],
  [/wasmExports\["__wasm_call_ctors"\]\(\);/, "Module.initialise();"], // See boot.ts.
  [/FS\.filesystems=\{MEMFS,[\w,]+\}/, "FS.filesystems={MEMFS}"],
  [/FS\.createPreloadedFile=FS_createPreloadedFile;FS\.preloadFile=FS_preloadFile;/, ""],
  [/\beval\(/g, "(0,eval)("], // A direct eval could name anything, and nothing could be dropped.
  [/function console_error\(.*?(?=function _maybe_connect_async\()/s, "var jspiSupported=false;"],
  [/registerWasmPlugin\(\);|registerPostMainLoop\(\(\)=>SDL[^;]*;/g, ""],
  [/for\(let i=0;i<32;\+\+i\)tempFixedLengthArray.*?MainLoop\.init\(\);/, ""],
  // linker.ts links compiled extensions, and may put other functions in their slots.
  [
    /mergeLibSymbols\(wasmExports,"main"\);|updateGOT\(origExports\);LDSO\.init\(\);loadDylibs\(\);/g,
    "",
  ],
  [/\b\w*_dl(open|sym)\w*_js:\w+,/g, ""],
  [/var getWasmTableEntry=.*?return func\};/, "var getWasmTableEntry=slot=>wasmTable.get(slot);"],
  [/resolveGlobalSymbol\("main"\)\.sym/, "wasmExports.__main_argc_argv"],
  // iOS 18 crashes on this WebAssembly, and Python has a slower way without it. Pyodide had such a
  // guard until 314.0.7: see pyodide/pyodide#5428. launch.ts names the worker.
  [/function getPyEMTrampolinePtr\(\)\{/, '$&if(globalThis.name==="iOS")return 0;'],
  [
    // addFunction would first index the whole table. WebKit cannot call what grow(1, f) puts there.
    /return addFunction\((trampolineInstance\.exports\.trampoline_call)\)/,
    "const slot=wasmTable.grow(1);wasmTable.set(slot,$1);return slot",
  ],
];

const FACTORY =
  /^async function _createPyodideModule\(moduleArg=\{\}\)\{(.*);return moduleRtn\}.*/s;
const IMPORTS = /(?<=var wasmImports=\{).*?(?=\})/;
const ALIAS = /\b(_\w+)=Module\["\1"\]=wasmExports\["\w+"\](?:\.value>>>0)?;/g;
const PROPERTY = /\bModule\["(\w+)"\]=\1;/g;
const SIGNATURE = /\b(\w+)\.sig="\w+";/g;

/** Return the script as a module. `wanted` is text that names all that we take from it. */
export async function trim(script, wanted, transform) {
  let body = script;
  function edit(pattern, replacement) {
    if (body.search(pattern) < 0) throw new Error(`Pyodide's script no longer has ${pattern}`);
    body = body.replace(pattern, replacement);
  }
  edit(FACTORY, "$1");
  for (const [pattern, replacement] of EDITS) edit(pattern, replacement);

  const declared = new Set(body.match(/(?<=\b(function|var) )\w+/g));
  const imported = new Set();
  edit(IMPORTS, (list) => {
    const entries = list.split(",").map((entry) => [entry.split(":")[0], entry.split(":").at(-1)]);
    const kept = entries.filter(([name, value]) => declared.has(value) && !DEVICES.test(name));
    for (const [, value] of kept) imported.add(value);
    return kept.map((entry) => entry.join(":")).join();
  });
  edit(SIGNATURE, (line, name) => (imported.has(name) ? line : ""));
  const properties = new Set([...wanted.match(/\w+/g), ...body.match(/(?<=Module\.)\w+/g)]);
  edit(PROPERTY, (line, name) => (properties.has(name) ? line : ""));

  const rest = body.replace(ALIAS, "").replace(/var _set_method_docstring,[\w,]+;/, "");
  const named = new Set(`${rest} ${wanted}`.match(/\w+/g));
  edit(ALIAS, (line, name) => (named.has(name) ? line : ""));

  // esbuild drops what nothing uses only at the top level, so the body is treated as a module.
  const options = { format: "esm", treeShaking: true, minifySyntax: true };
  const { code } = await transform(`${body};Module.callMain=callMain;`, options);
  // Brackets tell a browser that the function is about to be called, so it parses it once.
  return `export default (async function(moduleArg){${code};return Module});`;
}
