package terraform

import (
	"fmt"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
)

const (
	checkDir   = "modules/internal/check"
	schemaName = "schema.json"
)

// checkModule returns the module that all others validate with. HCL has no recursion, so the step from one level
// of a value to the next is repeated as often as the deepest schema needs.
func checkModule(depth int) ([]fileset.File, error) {
	name := func(level int) string { return fmt.Sprint("level_", level) }
	file := hclwrite.NewEmptyFile()
	locals := addBlock(file.Body(), "locals")
	levels := []hclwrite.Tokens{reference("local", name(0))}
	for level := 1; level <= depth; level++ {
		step, diags := hclwrite.ParseConfig(fixed("check/level.tf"), "level.tf", hcl.InitialPos)
		if diags.HasErrors() {
			return nil, diags
		}
		unfold := step.Body().Blocks()[0].Body().GetAttribute("level").Expr()
		unfold.RenameVariablePrefix([]string{"local", "above"}, []string{"local", name(level - 1)})
		locals.SetAttributeRaw(name(level), unfold.BuildTokens(nil))
		locals.AppendNewline()
		levels = append(levels, reference("local", name(level)))
	}
	locals.SetAttributeRaw("levels", hclwrite.TokensForTuple(levels))
	return []fileset.File{
		hclFile(path.Join(checkDir, "main.tf"), fixed("check/main.tf")),
		hclFile(path.Join(checkDir, "levels.tf"), file.Bytes()),
	}, nil
}

// checkCall returns the block with which the module in dir has its value checked.
func checkCall(dir string, subject, value hclwrite.Tokens) []byte {
	file := hclwrite.NewEmptyFile()
	body := addBlock(file.Body(), "module", "check")
	source := strings.Repeat("../", strings.Count(dir, "/")) + strings.TrimPrefix(checkDir, "modules/")
	body.SetAttributeValue("source", cty.StringVal(source))
	body.AppendNewline()
	body.SetAttributeRaw("subject", subject)
	body.SetAttributeRaw("schema", expression(`"${path.module}/`+schemaName+`"`))
	body.SetAttributeRaw("value", value)
	return file.Bytes()
}
