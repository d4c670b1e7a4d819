package main

import (
	"reflect"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/client-go/kubernetes/scheme"
)

// quantities has the fields that hold a quantity, or a list or map of them, as "core/v1.ResourceRequirements.limits".
// pulumi-kubernetes declares them as plain text, so they come from Kubernetes' own Go types.
var quantities = sync.OnceValue(func() map[string]bool {
	found, seen := map[string]bool{}, map[reflect.Type]bool{}
	var visit func(t reflect.Type)
	visit = func(t reflect.Type) {
		if t.Kind() != reflect.Struct || seen[t] {
			return
		}
		seen[t] = true
		for _, field := range reflect.VisibleFields(t) {
			leaf := field.Type
			for leaf.Kind() == reflect.Pointer || leaf.Kind() == reflect.Slice || leaf.Kind() == reflect.Map {
				leaf = leaf.Elem()
			}
			if visit(leaf); leaf == reflect.TypeFor[resource.Quantity]() {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				found[strings.TrimPrefix(t.PkgPath(), "k8s.io/api/")+"."+t.Name()+"."+name] = true
			}
		}
	}
	for _, t := range scheme.Scheme.AllKnownTypes() {
		visit(t)
	}
	return found
})
