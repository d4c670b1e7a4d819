package tfprovider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/client-go/util/jsonpath"

	"github.com/crd2sdk/crd2sdk/internal/apply"
)

// awaited is a condition or a field. It returns what holds in its place, or "" once it holds itself.
type awaited struct {
	name  string
	check func(*liveObject) (instead string)
}

func awaitedBy(block attributes) (all []awaited, err error) {
	conditions, values := attributesOf(block["wait_for_conditions"]), attributesOf(block["wait_for_fields"])
	for _, name := range slices.Sorted(maps.Keys(conditions)) {
		want := conditions.text(name)
		all = append(all, awaited{"the condition " + name + "=" + want, func(live *liveObject) string { return live.lacksCondition(name, want) }})
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		spelled, want := "{."+strings.TrimPrefix(name, ".")+"}", values.text(name)
		path := jsonpath.New(name).AllowMissingKeys(true)
		if problem := path.Parse(spelled); problem != nil {
			err = errors.Join(err, fmt.Errorf("wait_for_fields: %q is no path: %w", name, problem))
		}
		all = append(all, awaited{strings.TrimSuffix(spelled+"="+want, "="), func(live *liveObject) string { return live.lacksValue(path, want) }})
	}
	return all, err
}

func (live *liveObject) lacksCondition(name, want string) (instead string) {
	var object struct {
		Metadata struct{ Generation int64 }
		Status   struct {
			Conditions []struct {
				Type, Status, Reason string
				ObservedGeneration   *int64
			}
		}
	}
	_ = json.Unmarshal(live.data, &object) // A status of another form has no conditions.
	for _, c := range object.Status.Conditions {
		switch {
		case !strings.EqualFold(c.Type, name):
		case c.ObservedGeneration != nil && *c.ObservedGeneration < object.Metadata.Generation:
			return "the condition is about an earlier generation"
		case strings.EqualFold(c.Status, want):
			return ""
		default:
			return strings.TrimSpace(fmt.Sprintf("it has %s=%s %s", c.Type, c.Status, c.Reason))
		}
	}
	return "it has no such condition"
}

// lacksValue takes "" for any value.
func (live *liveObject) lacksValue(path *jsonpath.JSONPath, want string) (instead string) {
	found, _ := path.FindResults(live.Root) // A path that does not fit the object yet finds nothing.
	for _, result := range slices.Concat(found...) {
		value := result.Interface()
		if text, isText := value.(string); value != nil && want == "" || isText && text == want || string(encode(value)) == want {
			return ""
		}
		instead = "it has another value"
	}
	if instead == "" {
		return "it has no such field"
	}
	return instead
}

// await starts from the object as it was written, and keeps the block's status up to date.
func (w *writer) await(ctx context.Context, live *liveObject) error {
	all, err := awaitedBy(w.block)
	if err != nil {
		return err
	}
	return w.patience.Do(ctx, func() (err error) {
		if live == nil {
			if live, err = get(ctx, w.client, w.Ref); err != nil {
				return err
			} else if live == nil {
				return errors.New("someone has deleted the object")
			}
			live.fill(w.block)
		}
		defer func() { live = nil }()
		for _, a := range all {
			if instead := a.check(live); instead != "" {
				return apply.Late(a.name, "Check the object's status and events, and the operator's log.", errors.New(instead))
			}
		}
		return nil
	})
}
