package helmrender

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"

	helm "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
)

// StandIn is written in place of a required value that is missing, and of what only a cluster knows.
const StandIn = "crd2sdkstandin"

// Fault is a reason for which Helm would have stopped.
type Fault struct {
	// Template is Helm's path of the one that was rendering.
	Template string
	// Message is that of `required` or `fail`, or else Helm's error. It may quote values.
	Message string
	// Skipped means that the template could not go on, and has no output.
	Skipped bool
}

// Leniency steers [Cluster.RenderLeniently].
type Leniency struct {
	// Strict names a template whose first fault is an error.
	Strict string
	// Skip names templates that are known not to render, and are not tried.
	Skip []string
	// Cache may be nil.
	Cache *Cache
}

// RenderLeniently is [Render] for a chart that may lack values or a cluster. It goes on past `required` and `fail`,
// gives an object to a `lookup` that cannot do without one, and mutes an object that fails beside a CRD. It leaves out a
// template that fails all the same. A template that does not parse is still an error, as is a [LimitError].
func (cluster Cluster) RenderLeniently(ctx context.Context, c *helm.Chart, values table, how Leniency) (manifests map[string]string, faults []Fault, err error) {
	if err := chartutil.ProcessDependencies(c, values); err != nil {
		return nil, nil, err
	}
	err = againIfCrowded(func() (err error) {
		manifests, faults, err = cluster.renderPasses(ctx, c, values, how)
		return err
	})
	return manifests, faults, err
}

func (cluster Cluster) renderPasses(ctx context.Context, c *helm.Chart, values table, how Leniency) (map[string]string, []Fault, error) {
	skipped, furnished, replaced := map[string]bool{}, map[string]bool{}, map[string]string{}
	for _, name := range how.Skip {
		skipped[name] = true
	}
	var failures []Fault
	for {
		pass := &lenientRun{run: run{limits: defaultLimits, skipped: skipped, replaced: replaced, cache: how.Cache}, strict: how.Strict}
		top, err := cluster.top(c, values)
		if err != nil {
			return nil, nil, err
		}
		functions := fixedFunctions()
		functions["required"], functions["fail"] = pass.required, pass.fail
		functions["lookup"] = func(_, kind, _, name string) table {
			if pass.lookedUp = pass.template(); furnished[pass.lookedUp] && kind != crdKind {
				return standInObject(kind, name)
			}
			return cluster.lookup(kind, name)
		}
		manifests, err := pass.render(ctx, c, top, functions)
		if err == nil {
			return manifests, slices.Concat(failures, pass.faults), nil
		}
		failed := pass.template()
		if _, stopped := errors.AsType[*LimitError](err); stopped || ctx.Err() != nil || failed == "" || failed == how.Strict || skipped[failed] {
			return nil, nil, err
		}
		if pass.lookedUp == failed && !furnished[failed] {
			furnished[failed] = true
		} else if text, ok := muted(cmp.Or(replaced[failed], textOf(c, failed)), lineIn(failed, err)); ok {
			replaced[failed] = text
		} else {
			skipped[failed] = true
		}
		failures = append(failures, Fault{Template: failed, Message: err.Error(), Skipped: skipped[failed]})
	}
}

func textOf(c *helm.Chart, template string) (text string) {
	for _, file := range c.Templates {
		if path.Join(c.ChartFullPath(), file.Name) == template {
			return string(file.Data)
		}
	}
	for _, subchart := range c.Dependencies() {
		text += textOf(subchart, template)
	}
	return text
}

// lenientRun notes the faults of one pass.
type lenientRun struct {
	run
	strict string
	faults []Fault
	// lookedUp is the last template that called `lookup`.
	lookedUp string
}

func (r *lenientRun) required(message string, value any) (any, error) {
	if value != nil && value != "" {
		return value, nil
	}
	_, err := r.fail(message)
	return StandIn, err
}

func (r *lenientRun) fail(message string) (string, error) {
	if r.template() == r.strict {
		// Between these words, Helm reports a message as the chart's own.
		return "", errors.New("HELM_ERR_START" + message + "HELM_ERR_END")
	}
	if fault := (Fault{Template: r.template(), Message: message}); !slices.Contains(r.faults, fault) {
		r.faults = append(r.faults, fault)
	}
	return "", nil
}

func standInObject(kind, name string) table {
	object := table{
		"kind": kind, "data": map[string]string{}, "spec": table{}, "status": table{},
		"metadata": table{"name": StandIn, "namespace": StandIn, "uid": StandIn, "labels": map[string]string{}, "annotations": map[string]string{}},
	}
	if name == "" {
		return table{"items": []any{object}}
	}
	return object
}
