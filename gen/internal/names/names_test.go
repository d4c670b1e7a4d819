package names

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/lower"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// build returns a package with an object at each path, such as "a.example.com/Kind/spec/child". A path that
// ends in "=member" gives an enum.
func build(paths []string) *model.Package {
	pkg := &model.Package{Name: "sample"}
	for _, path := range paths {
		path, member, _ := strings.Cut(path, "=")
		steps := strings.Split(path, "/")
		name := steps[1] + "." + steps[0]
		i, found := slices.BinarySearchFunc(pkg.CRDs, name, func(c *model.CRD, name string) int { return strings.Compare(c.Name, name) })
		if !found {
			c := &model.CRD{Name: name, Group: steps[0], Kind: steps[1]}
			c.Versions = []*model.Resource{{CRD: c, Version: "v1", Type: &model.Type{Kind: model.Object}}}
			pkg.CRDs = slices.Insert(pkg.CRDs, i, c)
		}
		t := pkg.CRDs[i].Versions[0].Type
		for _, step := range steps[2:] {
			if t.Field(step) == nil {
				t.Fields = append(t.Fields, &model.Field{Name: step, Type: &model.Type{Kind: model.Object}})
				t.SortFields()
			}
			t = t.Field(step).Type
		}
		if member != "" && !slices.Contains(t.Enum, model.Literal(strconv.Quote(member))) {
			// In front, as upstream may add it anywhere.
			t.Kind, t.Enum = model.String, slices.Insert(t.Enum, 0, model.Literal(strconv.Quote(member)))
		}
	}
	return pkg
}

// assign returns every name, by what it names.
func assign(t *testing.T, paths []string, previous Ledger) (map[string]string, Ledger) {
	pkg := build(paths)
	var diags diag.List
	lower.Package(pkg, &config.Config{}, &diags)
	ledger := Assign(pkg, previous, &diags)
	if err := diags.Err(); err != nil {
		t.Fatal(err)
	}
	given := map[string]string{}
	for _, m := range pkg.Modules {
		given[m.Group] = m.Path
		for _, r := range m.Resources {
			given[m.Group+" "+r.CRD.Kind], given[m.Group+" "+r.CRD.Kind+" state"] = r.Name, r.StateName
			given[m.Group+" "+r.CRD.Kind+" module"] = r.TerraformModule
			for _, f := range r.Inputs {
				given[m.Group+" "+r.CRD.Kind+"."+f.Name+" variable"] = f.TerraformName
			}
		}
		for _, p := range m.Paths {
			given[m.Group+" "+p.Text], given[m.Group+" "+p.Text+" field"] = p.Field.Type.Name, p.Field.GoName
			for i, member := range p.Field.Type.Enum {
				given[m.Group+" "+p.Text+"="+member.Text()] = p.Field.Type.Constants[i] + " " + p.Field.Type.Members[i]
			}
		}
	}
	return given, ledger
}

func TestClashes(t *testing.T) {
	given, _ := assign(t, []string{
		"k8s.a.org/A/spec/podIP", "k8s.a.org/A/spec/pod_ip", "k8s.a.org/A/spec/a-b", "k8s.a.org/A/spec/aB", "k8s.a.org/A/spec/args",
		"k8s.a.org/A/spec/elementType", "k8s.a.org/A/spec/2fa", "k8s.a.org/AState", "k8s.a.org/AArgs",
		"k8s.b.com/A", "internal.b.com/A", "cert-manager.io/A", "type.io/A", "a-b.io/A", "ab.io/A",
	}, Ledger{})
	for key, want := range map[string]string{
		"k8s.a.org": "k8sa/v1", "k8s.b.com": "k8sb/v1", "internal.b.com": "internalb/v1", "cert-manager.io": "certmanager/v1",
		"type.io": "type/v1", "a-b.io": "abio/v1", "ab.io": "abio2/v1",
		"k8s.a.org A.spec.podIP": "ASpecPodIP", "k8s.a.org A.spec.pod_ip field": "Pod_ip", "k8s.a.org A.spec.2fa field": "X2fa",
		"k8s.a.org A.spec.aB field": "AB", "k8s.a.org A.spec.a-b field": "AB_", "k8s.a.org A.spec.elementType field": "ElementType_",
		"k8s.a.org A.spec.args": "ASpecArgsType", "k8s.a.org AState": "AState", "k8s.a.org A state": "AStateType", "k8s.a.org AArgs": "AArgsKind",
	} {
		if given[key] != want {
			t.Errorf("%s is %q, want %q", key, given[key], want)
		}
	}
}

func TestNewInputNeverRenamesWhatExists(t *testing.T) {
	groups := []string{"a.io", "a.b.io", "a.c.io", "ab.io"}
	kinds := []string{"A", "AB", "AArgs", "AState", "ASpec", "NewA", "Ab", "ABc", "ABC", "Abc"}
	steps := []string{"spec", "b", "B", "aB", "a-b", "a.b", "a", "args", "output", "specB", "state", "a_b", "a b", "version", "version_value"}
	members := []string{"head", "Head", "HEAD", "he-ad", "Head2"}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		var (
			paths  []string
			before map[string]string
			ledger Ledger
		)
		for range 5 {
			for range 6 {
				path := fmt.Sprint(groups[random.IntN(len(groups))], "/", kinds[random.IntN(len(kinds))])
				for range random.IntN(4) {
					path += "/" + steps[random.IntN(len(steps))]
				}
				// A leaf of its own keeps shapes apart: equal ones may share a name, which a later difference must end.
				paths = append(paths, path+fmt.Sprint("/leaf", len(paths)))
				paths = append(paths, groups[0]+"/A/mode="+members[random.IntN(len(members))])
			}
			var after map[string]string
			after, ledger = assign(t, paths, ledger)
			for key, name := range before {
				if after[key] != name {
					t.Fatalf("seed %d: %s was %s, and is now %s", seed, key, name, after[key])
				}
			}
			before = after
		}
	}
}

// A lock holds text that people can edit, and its names become source code and paths.
func TestAnIllegalNameInTheLedgerIsPassedOver(t *testing.T) {
	given, _ := assign(t, []string{"a.io/A/mode=on"}, Ledger{Settled: map[string]string{
		"a.io/v1 A": "A; import", "terraform a.io/v1 A": "../a", "terraform a.io/v1 A.mode": "${x}", `typescript a.io/v1 A.mode="on"`: "*/",
	}})
	got := []string{given["a.io A"], given["a.io A module"], given["a.io A.mode variable"], given["a.io A.mode=on"]}
	if want := []string{"A", "a/v1/a", "mode", "AModeOn On"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestConstants(t *testing.T) {
	for member, want := range map[string]string{
		"": "Empty", "RSA": "RSA", "digital signature": "DigitalSignature", "!=": "NotEqual", "*": "Asterisk",
		"-1": "Minus1", "TLSv1.2": "TLSv1_2", "read-only": "ReadOnly", "a/b": "AB",
	} {
		if got := constant(member); got != want {
			t.Errorf("%q is %s, want %s", member, got, want)
		}
	}
}

func TestSnake(t *testing.T) {
	for name, want := range map[string]string{
		"ClusterIssuer": "cluster_issuer", "HTTPRoute": "http_route", "EC2NodeClass": "ec2_node_class", "UUID": "uuid",
		"RefAsSecretStore": "ref_as_secret_store", "a-b": "a_b", "../x": "___x",
	} {
		if got := Snake(name); got != want {
			t.Errorf("Snake(%q) = %q, want %q", name, got, want)
		}
	}
}
