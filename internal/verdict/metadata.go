package verdict

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/storage/names"
)

// decodeMetadata checks the object's metadata, and leaves it as the server's schema checks would see it.
func (v *version) decodeMetadata(r *report) field.ErrorList {
	strictly := objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true}
	meta, _, unknown, err := objectmeta.GetObjectMetaWithOptions(r.object, strictly)
	if err != nil {
		r.dropMalformedMetadata()
		meta, _, unknown, _ = objectmeta.GetObjectMetaWithOptions(r.object, strictly) // What did not decode is gone.
	}
	r.unknown(unknown)

	meta = cmp.Or(meta, &metav1.ObjectMeta{})
	// The server sets these itself.
	meta.Generation, meta.ManagedFields, meta.DeletionTimestamp, meta.DeletionGracePeriodSeconds = 1, nil, nil, nil
	// A client fills in the namespace, and the server clears it for a kind that has none.
	if meta.Namespace = cmp.Or(meta.Namespace, metav1.NamespaceDefault); !v.spec.Namespaced {
		meta.Namespace = ""
	}
	if meta.Name == "" && meta.GenerateName != "" {
		// The server's five letters are random. Fixed ones give the same verdict on every run.
		meta.Name = meta.GenerateName[:min(len(meta.GenerateName), names.MaxGeneratedNameLength)] + "xxxxx"
	}
	path := field.NewPath("metadata")
	errs := validation.ValidateObjectMeta(meta, v.spec.Namespaced, validation.NameIsDNSSubdomain, path)
	if err := objectmeta.SetObjectMeta(r.object, meta); err != nil {
		errs = append(errs, field.InternalError(path, err))
	}
	return errs
}

// dropMalformedMetadata reports and removes each part that does not decode. The server's own error names no key.
func (r *report) dropMalformedMetadata() {
	metadata, isObject := r.object["metadata"].(fields)
	if !isObject {
		r.problems = append(r.problems, Problem{Path: []string{"metadata"}, Message: "must be of type object"})
		delete(r.object, "metadata")
	}
	for _, name := range slices.Sorted(maps.Keys(metadata)) {
		if entries, isMap := metadata[name].(fields); isMap && (name == "labels" || name == "annotations") {
			for _, key := range slices.Sorted(maps.Keys(entries)) {
				if _, isText := entries[key].(string); !isText && entries[key] != nil {
					r.problems = append(r.problems, Problem{Path: []string{"metadata", name, key}, Message: "must be of type string; put it in quotes"})
					delete(entries, key)
				}
			}
		} else if _, _, err := objectmeta.GetObjectMeta(fields{"metadata": fields{name: metadata[name]}}, false); err != nil {
			message := "is not of the type that Kubernetes has for it"
			if metadataFields()[name] == reflect.String {
				message = "must be of type string; put it in quotes"
			}
			r.problems = append(r.problems, Problem{Path: []string{"metadata", name}, Message: message})
			delete(metadata, name)
		}
	}
}

func metadataFields() map[string]reflect.Kind {
	kinds := map[string]reflect.Kind{}
	for f := range reflect.TypeFor[metav1.ObjectMeta]().Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		kinds[name] = f.Type.Kind()
	}
	return kinds
}
