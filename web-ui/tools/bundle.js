// Bundles the dashboard into the folder that is named, as the files that Dashboard.java serves.
import { build } from "esbuild";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";

const folder = process.argv[2] ?? "target/dashboard";

function replaceExactly(times, source, pattern, replacement) {
  const found = source.match(pattern)?.length ?? 0;
  if (found !== times) throw new Error(`expected ${pattern} ${times} times in xterm.js, but found it ${found} times`);
  return source.replace(pattern, replacement);
}

// xterm.js writes style elements and attributes, which the content security policy forbids, and has no option for a
// nonce. Both have equivalents in the CSS object model, which the policy allows. See src/pages/log/adoptedStyle.ts.
const xtermWithoutInlineStyles = {
  name: "xterm-without-inline-styles",
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]xterm\.mjs$/ }, ({ path }) => {
      let source = readFileSync(path, "utf8");
      source = replaceExactly(3, source, /createElement\("style"\)/g, 'createElement("adopted-style")');
      source = replaceExactly(1, source, /\.setAttribute\("style",/g, ".style.cssText=(");
      return { contents: source };
    });
  },
};

const { metafile } = await build({
  entryPoints: { app: "src/main.tsx" },
  outdir: folder,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome111", "firefox121", "safari16.4"],
  loader: { ".woff2": "file" },
  assetNames: "[name]",
  legalComments: "none",
  banner: { js: "/* The licences of the libraries and fonts are in licenses.txt. */" },
  metafile: true,
  plugins: [xtermWithoutInlineStyles],
});

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((path) => path.match(/(?<=node_modules\/)(?:@[^/]+\/)?[^/]+/) ?? []),
);
const licenses = [...packages]
  .sort()
  .map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`);
writeFileSync(`${folder}/licenses.txt`, licenses.join(`\n${"-".repeat(80)}\n\n`));
for (const name of ["index.html", "icon.svg"]) copyFileSync(`src/${name}`, `${folder}/${name}`);
