package typescript

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/npm"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

const valuesProgram = `import type * as k8s from "@pulumi/kubernetes";
import { Sample } from "sample";

declare const whole: k8s.types.input.core.v1.Probe;
new Sample("a", { probe: whole });
interface Mine { level: string }
declare const mine: Mine;
new Sample("a", { config: mine });

// @ts-expect-error a known key of an open object keeps its type
new Sample("a", { config: { level: 1 } });
// @ts-expect-error a misspelt key of an object that templates read key by key
new Sample("a", { login: { usre: "a" } });
// @ts-expect-error a misspelt field of a partial core type
new Sample("a", { probe: { httpGet: { paht: "/" } } });
// @ts-expect-error a switch among the entries of a loop
new Sample("a", { backup: { active: ["x"] } });
`

// TestLegalValuesCompile builds the converted values of a golden case, and mistakes that must still be refused.
func TestLegalValuesCompile(t *testing.T) {
	t.Parallel()
	rig.Need(t, "node", "npm")
	archive, err := txtar.ParseFile(rig.Path("gen/testdata/golden/chart-values.txtar"))
	must(t, err)
	files, err := txtar.FS(archive)
	must(t, err)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, files))
	must(t, npm.Prepare(dir))
	cfg, err := config.Load(filepath.Join(dir, config.FileName))
	must(t, err)
	cfg.Go, cfg.Terraform = config.Go{}, config.Output{}
	_, err = npm.Generate(cfg, filepath.Join(dir, "packages", cfg.Name))
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "mistakes.ts"), []byte(valuesProgram), 0o600))
	must(t, npm.Build(dir))
}
