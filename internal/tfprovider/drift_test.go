package tfprovider

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// randomObject has texts that are all different, and no null.
func randomObject(random *rand.Rand, depth int) fields {
	var value func(depth int) any
	value = func(depth int) any {
		switch kind := random.IntN(6); {
		case kind == 0 && depth > 0:
			return randomObject(random, depth-1)
		case kind == 1 && depth > 0:
			items := []any{}
			for range random.IntN(4) {
				items = append(items, value(depth-1))
			}
			return items
		case kind == 2:
			return random.IntN(2) == 0
		case kind == 3:
			return float64(random.IntN(2000)-1000) / 10
		}
		return fmt.Sprintf("<%x>", random.Uint64())
	}
	object := fields{}
	for range 1 + random.IntN(4) {
		object[string(rune('a'+random.IntN(5)))] = value(depth)
	}
	return object
}

func textsByPath(value any, path string, into map[string]string) {
	switch value := value.(type) {
	case string:
		into[value] = path
	case []any:
		for i, item := range value {
			textsByPath(item, fmt.Sprint(path, "/", i), into)
		}
	case fields:
		for key, entry := range value {
			textsByPath(entry, path+"/"+key, into)
		}
	}
}

func TestDriftIsSeenAndShowsNoTextAtAnotherPath(t *testing.T) {
	random := rand.New(rand.NewPCG(16, 16))
	for range 500 {
		want := randomObject(random, 3)
		places := map[string]string{}
		textsByPath(want, "", places)
		c := comparison{texts: want, isExpected: func(string, any) bool { return false }}
		if _, differs := c.project(dynamic(want), merge(fields{"theirs": 1.0}, want), nil, ""); differs {
			t.Fatalf("%s differs from itself", encode(want))
		}

		// Each value moves to the place of the one before.
		var previous any = "first"
		live := mapLeaves(want, func(leaf any) any { previous, leaf = leaf, previous; return leaf })
		now, differs := c.project(dynamic(want), live, nil, "")
		if differs == reflect.DeepEqual(live, want) {
			t.Fatalf("%s became %s, and differs is %v", encode(want), encode(live), differs)
		}
		shown := map[string]string{}
		textsByPath(plain(now), "", shown)
		for text, path := range shown {
			if strings.HasPrefix(text, "<") && places[text] != path {
				t.Fatalf("the text of %s shows at %s", places[text], path)
			}
		}
	}
}

func TestSealedManifestOpensAsItWas(t *testing.T) {
	typ := tftypes.Object{AttributeTypes: map[string]tftypes.Type{"manifest": tftypes.DynamicPseudoType, "uid": tftypes.String, "module": tftypes.String}}
	random := rand.New(rand.NewPCG(16, 17))
	manifests := []tftypes.Value{dynamic(nil), dynamic("text"), tftypes.NewValue(tftypes.DynamicPseudoType, tftypes.UnknownValue)}
	for range 100 {
		manifests = append(manifests, dynamic(randomObject(random, 3)))
	}
	for _, manifest := range manifests {
		block := emptyBlock(typ)
		block["manifest"] = manifest
		block.set("uid", tftypes.UnknownValue)
		wire, err := tfprotov6.NewDynamicValue(typ, block.value(typ))
		if err != nil {
			t.Fatal(err)
		}
		replaceManifests(objectType, seal, &wire)
		sealed, sealedErr := wire.Unmarshal(typ)
		replaceManifests(objectType, unseal, &wire)
		back, err := wire.Unmarshal(typ)
		if err != nil || sealedErr != nil || !reflect.DeepEqual(plain(opened(attributesOf(sealed))), plain(manifest)) || !reflect.DeepEqual(plain(back), plain(block.value(typ))) {
			t.Fatalf("%v became %v and then %v: %v %v", manifest, sealed, back, sealedErr, err)
		}
	}
}
