package model

import "slices"

// Nesting is the lists and maps around a value, from the inside out: {List, Map} for a map of lists.
type Nesting []Kind

// Leaf returns what t holds below all its lists and maps.
func (t *Type) Leaf() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// Nesting returns the lists and maps between t and its [Type.Leaf].
func (t *Type) Nesting() (nesting Nesting) {
	for ; t.Elem != nil; t = t.Elem {
		nesting = append(nesting, t.Kind)
	}
	slices.Reverse(nesting)
	return nesting
}

// Suffix returns what Pulumi's type names add for n, such as "ArrayMap".
func (n Nesting) Suffix() (suffix string) {
	for _, kind := range n {
		if kind == List {
			suffix += "Array"
		} else {
			suffix += "Map"
		}
	}
	return suffix
}

// Levels returns each collection that makes up n, the innermost first and n itself last.
func (n Nesting) Levels() []Nesting {
	levels := make([]Nesting, len(n))
	for i := range n {
		levels[i] = n[: i+1 : i+1]
	}
	return levels
}

// Around returns the type that holds leaf in this nesting.
func (n Nesting) Around(leaf *Type) *Type {
	for _, kind := range n {
		leaf = &Type{Kind: kind, Elem: leaf}
	}
	return leaf
}
