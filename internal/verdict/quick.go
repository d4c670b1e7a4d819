package verdict

import (
	"sync"

	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
)

// quick keeps one of the server's validators for each level of a schema. The server builds them anew for every value,
// which is most of its time. They know no paths, so they can only say that the whole validator would find nothing.
type quick struct {
	// own checks a value less its fields and items.
	own           *validate.SchemaValidator
	properties    map[string]func() *quick
	items, others func() *quick
}

// newQuick builds the validators of a level when a value first reaches it.
func newQuick(schema spec.Schema) func() *quick {
	return sync.OnceValue(func() *quick {
		q := &quick{}
		if schema.Items != nil && schema.Items.Schema != nil {
			q.items, schema.Items = newQuick(*schema.Items.Schema), nil
		}
		// To refuse other fields, a validator must know the declared ones.
		if others := schema.AdditionalProperties; others == nil || others.Allows {
			if others != nil && others.Schema != nil {
				q.others = newQuick(*others.Schema)
			}
			q.properties = make(map[string]func() *quick, len(schema.Properties))
			for name, property := range schema.Properties {
				q.properties[name] = newQuick(property)
			}
			schema.Properties, schema.AdditionalProperties = nil, nil
		}
		q.own = validate.NewSchemaValidator(&schema, nil, "", strfmt.Default)
		return q
	})
}

func (q *quick) accepts(value any) bool {
	switch value := value.(type) {
	case fields:
		for key, item := range value {
			inner, declared := q.properties[key]
			if !declared {
				inner = q.others
			}
			if inner != nil && !inner().accepts(item) {
				return false
			}
		}
	case []any:
		for _, item := range value {
			if q.items != nil && !q.items().accepts(item) {
				return false
			}
		}
	}
	return q.own.Validate(value).IsValid()
}
