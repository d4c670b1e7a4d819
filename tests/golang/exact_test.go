package golang_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/tests/internal/roundtrip/record"
	things "github.com/crd2sdk/crd2sdk/tests/internal/sdks/shapes/out/go/k8sb/v1"
	"github.com/crd2sdk/crd2sdk/tests/internal/sdks/shapes/out/go/readiness"
	shapes "github.com/crd2sdk/crd2sdk/tests/internal/sdks/shapes/out/go/shapes/v1"
)

func create(t *testing.T, mocks *record.Mocks, args *shapes.ShapeArgs) record.Resource {
	t.Helper()
	return run(t, mocks, func(ctx *pulumi.Context) error {
		_, err := shapes.NewShape(ctx, "shape", args)
		return err
	}).named(t, "shape")
}

func TestExactlyWhatIsSetIsSent(t *testing.T) {
	zeros := shapes.ShapeSpecArgs{
		Text: pulumi.String(""), Count: pulumi.Int(0), Flag: pulumi.Bool(false), Words: pulumi.StringArray{},
		Empty: &shapes.ShapeSpecEmptyArgs{}, ByName: shapes.ShapeSpecByNameMap{},
	}
	const zerosJSON = `{"text": "", "count": 0, "flag": false, "words": [], "empty": {}, "byName": {}}`
	nothing := pulumi.ToSecret("").ApplyT(func(string) *string { return nil }).(pulumi.StringPtrOutput)
	for name, c := range map[string]struct {
		args shapes.ShapeArgs
		want string
	}{
		"nothing":                {shapes.ShapeArgs{Spec: shapes.ShapeSpecArgs{Empty: (*shapes.ShapeSpecEmptyArgs)(nil), Words: pulumi.StringArray(nil)}}, `{}`},
		"zero values":            {shapes.ShapeArgs{Spec: zeros}, zerosJSON},
		"zero values as outputs": {shapes.ShapeArgs{Spec: zeros.ToShapeSpecOutput()}, zerosJSON},
		"an output of nil":       {shapes.ShapeArgs{Spec: shapes.ShapeSpecArgs{Text: nothing}}, `{}`},
		"other fields": {shapes.ShapeArgs{
			Spec: shapes.ShapeSpecArgs{Text: pulumi.String("typed"), Count: pulumi.Int(1),
				Open: shapes.ShapeSpecOpenArgs{Known: pulumi.String("k"), OtherFields: pulumi.Map{"more": pulumi.Int(1)}}.ToShapeSpecOpenPtrOutput()},
			OtherFields: pulumi.Map{"spec": pulumi.Map{"count": pulumi.Int(2), "newer": pulumi.Bool(true), "maybe": readiness.Null}},
		}, `{"text": "typed", "count": 2, "newer": true, "maybe": null, "open": {"known": "k", "more": 1}}`},
		"a required field among other fields": {shapes.ShapeArgs{OtherFields: pulumi.Map{"spec": pulumi.Map{}}}, `{}`},
	} {
		t.Run(name, func(t *testing.T) { expectJSON(t, create(t, &record.Mocks{}, &c.args), "spec", c.want) })
	}
}

func TestSecretsAndUnknownsStayWhereTheyStand(t *testing.T) {
	unknown := pulumi.UnsafeUnknownOutput(nil).ApplyT(func(any) int { return 1 }).(pulumi.IntOutput)
	request := create(t, &record.Mocks{Preview: true}, &shapes.ShapeArgs{Spec: shapes.ShapeSpecArgs{
		Text: pulumi.ToSecret("hidden").(pulumi.StringOutput), Count: unknown, Flag: pulumi.Bool(true),
	}}).Request
	// The inputs that mocks are given lack the unknowns.
	inputs, err := plugin.UnmarshalProperties(request.GetObject(), plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true})
	check(t, err)
	spec := inputs["spec"].ObjectValue()
	if !spec["text"].IsSecret() || !spec["count"].IsComputed() || !spec["flag"].IsBool() {
		t.Errorf("spec = %v", spec)
	}
}

func TestArgumentsCanBeReused(t *testing.T) {
	all := run(t, &record.Mocks{}, func(ctx *pulumi.Context) error {
		spec := &shapes.ShapeSpecArgs{}
		for i := range 20 {
			spec.Count = pulumi.Int(i)
			if _, err := shapes.NewShape(ctx, fmt.Sprint(i), &shapes.ShapeArgs{Spec: spec}); err != nil {
				return err
			}
		}
		return nil
	})
	for i := range 20 {
		expectJSON(t, all.named(t, fmt.Sprint(i)), "spec", fmt.Sprintf(`{"count": %d}`, i))
	}
}

func TestMissingRequiredFieldsAreNamed(t *testing.T) {
	for want, args := range map[string]*shapes.ShapeArgs{
		`Shape "shape": missing required field spec`: nil,
		`Shape "shape": missing required fields spec.byName["web"].port, spec.cells[0][1].port, spec.env[0].name`: {Spec: &shapes.ShapeSpecArgs{
			ByName:  shapes.ShapeSpecByNameMap{"web": shapes.ShapeSpecByNameArgs{}},
			Cells:   shapes.ShapeSpecCellsArrayArray{shapes.ShapeSpecCellsArray{shapes.ShapeSpecCellsArgs{Port: pulumi.Int(1)}, &shapes.ShapeSpecCellsArgs{}}},
			Env:     corev1.EnvVarArray{corev1.EnvVarArgs{}},
			Backoff: shapes.ShapeSpecBackoffArgs{},
		}},
	} {
		run(t, &record.Mocks{}, func(ctx *pulumi.Context) error {
			if _, err := shapes.NewShape(ctx, "shape", args); fmt.Sprint(err) != want {
				t.Errorf("error = %v\n   want %s", err, want)
			}
			return nil
		})
	}
}

func TestLiveObjectsAreReadable(t *testing.T) {
	mocks := &record.Mocks{Live: func(_ string, outputs resource.PropertyMap) {
		outputs["status"] = resource.MakeSecret(resource.NewPropertyValue(map[string]any{"phase": "Running"}))
		outputs["spec"] = resource.NewPropertyValue(map[string]any{
			"resources": map[string]any{"limits": map[string]any{"cpu": 1}},
			"open":      map[string]any{"known": "k", "more": true},
			"cells":     []any{[]any{map[string]any{"port": 80}}},
			"deeper":    []any{map[string]any{"a": []any{map[string]any{"b": "c"}}}},
			"port":      8080,
		})
	}}
	run(t, mocks, func(ctx *pulumi.Context) error {
		created, err := shapes.NewShape(ctx, "created", &shapes.ShapeArgs{Spec: shapes.ShapeSpecArgs{}})
		if err != nil {
			return err
		}
		read, err := shapes.GetShape(ctx, "read", pulumi.ID("default/read"), nil)
		if err != nil {
			return err
		}
		first := pulumi.Int(0)
		for _, shape := range []shapes.ShapeOutput{shapes.ShapeArray{created}.ToShapeArrayOutput().Index(first), read.ToShapeOutput()} {
			spec := shape.Spec()
			for i, c := range []struct {
				output pulumi.Output
				want   any
			}{
				{spec.Resources().Limits(), map[string]string{"cpu": "1"}},
				{spec.Open().OtherFields(), map[string]any{"more": true}},
				{spec.Cells().Index(first).Index(first).Port(), 80},
				{spec.Cells().Index(pulumi.Int(9)).Index(first).Port(), 0},
				{spec.Deeper().Index(first).MapIndex(pulumi.String("a")).Index(first), map[string]string{"b": "c"}},
				{spec.Port(), 8080.0},
				{spec.ThingRef().Name(), (*string)(nil)},
				{spec.ThingRef().Elem().Name(), ""},
				{shape.Status().Phase(), new("Running")},
				{shape.Status().ApplyT(func(status *shapes.ShapeStatus) string { return *status.Phase }), "Running"},
			} {
				if difference := cmp.Diff(c.want, await(t, c.output).Value); difference != "" {
					t.Errorf("case %d (-want +got)\n%s", i, difference)
				}
			}
			if !await(t, shape.Status()).Secret || await(t, spec).Secret {
				t.Error("only the status should be secret")
			}
		}
		return nil
	})
}

func TestOutputsThatAPreviewLacksAreUnknown(t *testing.T) {
	run(t, &record.Mocks{Preview: true}, func(ctx *pulumi.Context) error {
		shape, err := shapes.NewShape(ctx, "shape", &shapes.ShapeArgs{Spec: shapes.ShapeSpecArgs{Text: pulumi.String("a")}})
		if err == nil && (await(t, shape.Status.Phase()).Known || !await(t, shape.Spec.Text()).Known) {
			t.Error("the status should be unknown, and the spec known")
		}
		return err
	})
}

func TestAReferenceHasTheNamespace(t *testing.T) {
	all := run(t, &record.Mocks{}, func(ctx *pulumi.Context) error {
		thing, err := things.NewThing(ctx, "thing", &things.ThingArgs{Metadata: metav1.ObjectMetaArgs{Name: pulumi.String("a"), Namespace: pulumi.String("b")}})
		if err != nil {
			return err
		}
		_, err = shapes.NewShape(ctx, "shape", &shapes.ShapeArgs{Spec: shapes.ShapeSpecArgs{ThingRef: thing.Ref()}})
		return err
	})
	expectJSON(t, all.named(t, "shape"), "spec", `{"thingRef": {"apiVersion": "k8s.b.com/v1", "kind": "Thing", "name": "a", "namespace": "b"}}`)
}
