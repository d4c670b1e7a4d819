package chart

import (
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/internal/helmrender"
)

// checkEncoding reports output that is not UTF-8. Helm passes it on untouched, and no CRD can be seen in it.
func (p *prober) checkEncoding(r *rendering, diags *diag.List) {
	const message = "this template, or a file that it includes, is UTF-16 or UTF-32, which Helm cannot install; save it as UTF-8"
	for path, documents := range r.documents {
		for _, d := range documents {
			if !strings.Contains(d.text, "\x00") {
				continue
			}
			if pos := (diag.Pos{File: displayed(p.tree.Dir, path), Line: 1}); strings.Contains(strings.ReplaceAll(d.text, "\x00", ""), crdKind) {
				diags.Errorf(pos, message)
			} else {
				diags.Warnf(pos, message)
			}
		}
	}
}

// checkFunctions warns of what renders here, with Helm 4, but not in the providers.
func checkFunctions(tree *subcharts.Node, diags *diag.List) {
	for _, node := range tree.All() {
		for _, t := range node.Chart.Templates {
			for line, name := range helmrender.NotInHelm3(string(t.Data)) {
				diags.Warnf(diag.Pos{File: node.Dir + "/" + t.Name, Line: line},
					"the function %s needs Helm 4; Pulumi and Terraform install with Helm 3, which will refuse this chart", name)
			}
		}
	}
}
