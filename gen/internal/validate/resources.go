package validate

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/verdict"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// kinds has the inputs' kinds by group and name.
type kinds map[string]map[string]*kind

type kind struct {
	pos diag.Pos
	// judge reads the CRD on first use. It is nil for a kind that is not selected.
	judge func() (*verdict.Kind, error)
}

func newKinds(crds, selected []*model.CRD) kinds {
	all := kinds{}
	for _, c := range crds {
		if all[c.Group] == nil {
			all[c.Group] = map[string]*kind{}
		}
		all[c.Group][c.Kind] = &kind{pos: c.Pos}
	}
	for _, c := range selected {
		all[c.Group][c.Kind].judge = sync.OnceValues(func() (*verdict.Kind, error) { return verdict.New(c.Manifest) })
	}
	return all
}

// check adds the findings of one object to report.
func (all kinds) check(ctx context.Context, file string, object *yaml.Node, report *Report) error {
	apiVersion, name := yamldoc.Text(object, "apiVersion"), yamldoc.Text(object, "kind")
	about := strings.TrimSpace(name + " " + cmp.Or(yamldoc.Text(object, "metadata", "name"), yamldoc.Text(object, "metadata", "generateName")))
	add := func(severity Severity, problem verdict.Problem) {
		at, _, path := locate(object, problem.Path)
		if at.Tag == booleanKey {
			problem.Message, problem.Suggestion = problem.Message+"; kubectl reads this key as a boolean, so put it in quotes", ""
		}
		report.add(yamldoc.Pos(file, at), Finding{Severity: severity, Object: about, Path: path, Message: problem.Message, Suggestion: problem.Suggestion})
	}
	version, err := schema.ParseGroupVersion(apiVersion)
	if all[apiVersion] != nil {
		version.Group = apiVersion // The version is missing, which the verdict will say.
	}
	switch known := all[version.Group][name]; {
	case apiVersion == "" || name == "":
		add(Error, verdict.Problem{Message: "this is no Kubernetes object: it needs an apiVersion and a kind"})
	case err != nil:
		add(Error, verdict.Problem{Path: []string{"apiVersion"}, Message: "is not of the form GROUP/VERSION"})
	case known == nil && all[version.Group] != nil:
		meant, _ := diag.Nearest(name, slices.Sorted(maps.Keys(all[version.Group])))
		problem := verdict.Problem{Path: []string{"kind"}, Message: "there is no such kind in " + version.Group, Suggestion: meant}
		if elsewhere := all.groupsOf(name); len(elsewhere) > 0 {
			problem.Message, problem.Suggestion = problem.Message+", but there is in "+strings.Join(elsewhere, " and "), ""
		}
		report.Resources++
		add(Error, problem)
	case known == nil || known.judge == nil:
		report.passOver(cmp.Or(version.Group, "core"), 1)
		if meant, found := diag.Nearest(version.Group, all.groupsOf(name)); found && known == nil {
			add(Warning, verdict.Problem{Path: []string{"apiVersion"}, Message: "no input defines this group", Suggestion: meant + "/" + version.Version})
		}
	default:
		report.Resources++
		answer, err := known.verdict(ctx, object, add)
		if err != nil {
			return cmp.Or[error](ctx.Err(), diag.Diagnostic{Pos: known.pos, Message: err.Error()})
		}
		for _, problem := range answer.Problems {
			add(Error, problem)
		}
		for _, warning := range answer.Warnings {
			add(Warning, warning)
		}
	}
	return nil
}

func (all kinds) groupsOf(name string) (groups []string) {
	for group, known := range all {
		if known[name] != nil {
			groups = append(groups, group)
		}
	}
	slices.Sort(groups)
	return groups
}

func (k *kind) verdict(ctx context.Context, object *yaml.Node, add func(Severity, verdict.Problem)) (verdict.Verdict, error) {
	judge, err := k.judge()
	if err != nil {
		return verdict.Verdict{}, err
	}
	asKubectlReads(object, make([]string, 0, 16), func(path []string) {
		add(Error, verdict.Problem{Path: path, Message: "is a number that JSON cannot hold; put it in quotes if it is text"})
	})
	return judge.Check(ctx, yamldoc.JSON(object))
}

// booleanKey tags a key such as a bare y or on, which reaches the server as "true".
const booleanKey = "!boolean-key"

// asKubectlReads respells the keys that kubectl takes for booleans, and calls refuse for each .inf and .nan.
func asKubectlReads(node *yaml.Node, path []string, refuse func(path []string)) {
	for key, value := range yamldoc.Pairs(node) {
		if truth, isBool := yamldoc.Bool(key); isBool && key.Value != strconv.FormatBool(truth) {
			key.Value, key.Tag = strconv.FormatBool(truth), booleanKey
		}
		asKubectlReads(value, append(path, key.Value), refuse)
	}
	for i, item := range yamldoc.Items(node) {
		asKubectlReads(item, append(path, strconv.Itoa(i)), refuse)
	}
	if node.Tag == "!!float" && yamldoc.JSON(node)[0] == '"' {
		refuse(path)
	}
}
