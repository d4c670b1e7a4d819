package decide

import (
	"encoding/json"
	"encoding/pem"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// The field managers of an install's server-side applies. Each kind of patch has its own, because an apply removes
// whatever its manager set before and now leaves out.
const (
	applyManager   = "crd2sdk"
	adoptManager   = "crd2sdk-adopt"
	keepManager    = "crd2sdk-keep"
	restoreManager = "crd2sdk-restore"
)

// Patch is a forced server-side apply to a CRD.
type Patch struct {
	Manager string
	Fields  *CRD
	// AwaitEstablished says that the CRD will serve its kind with no help from the operator.
	AwaitEstablished bool
}

type conversion struct {
	Strategy string `json:"strategy,omitempty"`
	Webhook  *struct {
		ReviewVersions []string `json:"conversionReviewVersions,omitempty"`
		Client         struct {
			URL      string          `json:"url,omitempty"`
			Service  json.RawMessage `json:"service,omitempty"`
			CABundle []byte          `json:"caBundle,omitempty"`
		} `json:"clientConfig"`
	} `json:"webhook,omitempty"`
}

func (c *CRD) conversion() (found conversion) {
	_ = json.Unmarshal(c.Spec["conversion"], &found) // A CA that is not base64 is a placeholder, and is left out.
	return found
}

// hasPlaceholderCA reports a CA such as "Cg==". The API server does not establish a CRD that has one.
func (c conversion) hasPlaceholderCA() bool {
	if c.Webhook == nil || len(c.Webhook.Client.CABundle) == 0 {
		return false
	}
	block, _ := pem.Decode(c.Webhook.Client.CABundle)
	return block == nil
}

// applying returns the patch that gives the cluster our definition, less what would undo others' settings.
// live is nil if the cluster has none.
func applying(ours, live *CRD) Patch {
	if live == nil {
		live = &CRD{}
	}
	fields := &CRD{APIVersion: ours.APIVersion, Kind: ours.Kind, Spec: maps.Clone(ours.Spec), Metadata: Metadata{
		Name:        ours.Name(),
		Labels:      live.unclaimed("labels", ours.Metadata.Labels),
		Annotations: live.unclaimed("annotations", ours.Metadata.Annotations),
	}}
	maps.DeleteFunc(fields.Metadata.Annotations, func(key, _ string) bool { return strings.HasPrefix(key, "helm.sh/hook") })
	// An earlier version of the chart may have had the CRD among its templates, and Helm deletes what an upgrade drops.
	fields.Metadata.Annotations[KeepKey] = "keep"

	wanted, theirs := ours.conversion(), live.conversion()
	if theirs.Webhook != nil && wanted.Webhook == nil && (live.hasOthersAddress() || live.hasOthersCA()) {
		// What others have set cannot be removed, and the server takes none of it without the rest of the webhook.
		wanted = live.conversion()
	}
	if wanted.Webhook != nil {
		if theirs.Webhook != nil && live.hasOthersAddress() {
			wanted.Webhook.Client.URL, wanted.Webhook.Client.Service = theirs.Webhook.Client.URL, theirs.Webhook.Client.Service
		}
		if wanted.hasPlaceholderCA() || live.hasOthersCA() {
			wanted.Webhook.Client.CABundle = nil
		}
		fields.Spec["conversion"], _ = json.Marshal(wanted)
	}
	return Patch{Manager: applyManager, Fields: fields, AwaitEstablished: !live.hasOthersCA() || !theirs.hasPlaceholderCA()}
}

func (c *CRD) hasOthersAddress() bool {
	return c.clientSetByOthers("url") || c.clientSetByOthers("service")
}

func (c *CRD) hasOthersCA() bool { return c.clientSetByOthers("caBundle") }

// clientSetByOthers reports whether a field of the conversion webhook was last set by neither an SDK nor Helm.
func (c *CRD) clientSetByOthers(key string) bool {
	return slices.ContainsFunc(c.writersOf("spec", "conversion", "webhook", "clientConfig", key), func(manager string) bool {
		return manager != applyManager && !isHelm(manager)
	})
}

// overridesAddress reports whether someone has pointed the live conversion webhook elsewhere than ours.
func overridesAddress(live, ours *CRD) bool {
	theirs, wanted := live.conversion().Webhook, ours.conversion().Webhook
	return theirs != nil && wanted != nil && live.hasOthersAddress() &&
		(theirs.Client.URL != wanted.Client.URL || !covers(decoded(theirs.Client.Service), decoded(wanted.Client.Service), false))
}

// restoring returns the patch that puts back an address or a CA of others' once Helm has overwritten it with ours.
func restoring(ours, live *CRD) (patch Patch, needed bool) {
	theirs, wanted := live.conversion(), ours.conversion()
	if theirs.Webhook == nil || wanted.Webhook == nil {
		return patch, false
	}
	// A real CA in the template is the chart's own, and goes with the certificate that the same upgrade brings.
	address, ca := overridesAddress(live, ours), live.hasOthersCA() && wanted.hasPlaceholderCA()
	if !address {
		theirs.Webhook.Client.URL, theirs.Webhook.Client.Service = "", nil
	}
	if !ca {
		theirs.Webhook.Client.CABundle = nil
	}
	patch = marking(restoreManager, live, nil, nil)
	theirs.Webhook.ReviewVersions = wanted.Webhook.ReviewVersions
	patch.Fields.Spec["conversion"], _ = json.Marshal(theirs)
	return patch, address || ca
}

// unclaimed returns our labels or annotations, less those that someone has set who did not also write the definition.
func (c *CRD) unclaimed(section string, ours map[string]string) map[string]string {
	left := map[string]string{}
	for key, value := range ours {
		writers := c.writersOf("metadata", section, key)
		if len(writers) == 0 || slices.Contains(writers, applyManager) || c.schemaWrittenBy(writers...) {
			left[key] = value
		}
	}
	return left
}

// changesNothing reports whether the cluster has all that a patch sets.
func (p Patch) changesNothing(live *CRD) bool {
	within := func(ours, theirs map[string]string) bool {
		merged := map[string]string{}
		maps.Copy(merged, theirs)
		maps.Copy(merged, ours)
		return maps.Equal(merged, theirs)
	}
	for key, ours := range p.Fields.Spec {
		if !covers(decoded(live.Spec[key]), decoded(ours), key == "versions") {
			return false
		}
	}
	return within(p.Fields.Metadata.Labels, live.Metadata.Labels) && within(p.Fields.Metadata.Annotations, live.Metadata.Annotations)
}

func decoded(data json.RawMessage) (value any) {
	_ = json.Unmarshal(data, &value) // What is not there is nil.
	return value
}

// covers reports whether live has all of ours and, if exactly, no more. The server drops what is empty.
func covers(live, ours any, exactly bool) bool {
	switch ours := ours.(type) {
	case map[string]any:
		theirs, _ := live.(map[string]any)
		for key, value := range ours {
			if !covers(theirs[key], value, exactly) {
				return false
			}
		}
		for key := range theirs {
			if _, known := ours[key]; exactly && !known {
				return false
			}
		}
		return true
	case []any:
		theirs, _ := live.([]any)
		return slices.EqualFunc(theirs, ours, func(a, b any) bool { return covers(a, b, exactly) })
	}
	return live == nil && (ours == nil || reflect.ValueOf(ours).IsZero()) || reflect.DeepEqual(live, ours)
}

// marking returns a patch that leaves the schema alone. It repeats the fields that Pulumi's provider demands of any patch.
func marking(manager string, live *CRD, labels, annotations map[string]string) Patch {
	names, _ := json.Marshal(map[string]string{"kind": live.DefinedKind()})
	return Patch{Manager: manager, Fields: &CRD{
		APIVersion: live.APIVersion, Kind: live.Kind,
		Metadata: Metadata{Name: live.Name(), Labels: labels, Annotations: annotations},
		Spec:     map[string]json.RawMessage{"group": live.Spec["group"], "scope": live.Spec["scope"], "names": names},
	}}
}

// Marks returns the labels and annotations without which Helm refuses an object that exists.
func (id ReleaseID) Marks() (labels, annotations map[string]string) {
	return map[string]string{managedByKey: "Helm"}, map[string]string{releaseNameKey: id.Name, releaseNamespaceKey: id.Namespace}
}
