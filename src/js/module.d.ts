// `make npm` writes module.js: the WebAssembly module, gzipped, in base64.
declare const packedModule: string;
export default packedModule;
