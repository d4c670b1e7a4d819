package decide

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// TerraformHelm starts the name under which Terraform's Helm provider writes. Its version follows.
const TerraformHelm = "terraform-provider-helm"

// isHelm knows the names under which Helm writes: its own, and those of the providers that embed it.
func isHelm(manager string) bool {
	return manager == "helm" || manager == "pulumi-resource-kubernetes" || strings.HasPrefix(manager, TerraformHelm)
}

// Matches reports whether a CRD's name fits any of some patterns, as for [path.Match].
func Matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { matched, _ := path.Match(pattern, name); return matched })
}

// applied decides on a CRD that the install writes itself.
func (d *decider) applied(ours *CRD) {
	name, live := ours.Name(), d.cluster.CRDs[ours.Name()]
	if live != nil && !d.mayReplace(ours, live, false) {
		return
	}
	patch, manifest := applying(ours, live), digest(ours)
	// A manifest is applied only once, or two installs whose CRDs differ in a description would take turns for ever.
	if d.noteChange(ours, live) || d.memory.CRDs[name].Manifest != manifest && !patch.changesNothing(live) {
		if d.Patches = append(d.Patches, patch); live != nil {
			d.noteAddress(ours, live)
		}
	}
	d.CRDs[name] = Written{Versions: d.intent.Versions, Outline: digest(ours.Outline), Manifest: manifest}
}

// rendered decides on a CRD that Helm will write.
func (d *decider) rendered(ours *CRD) {
	want, name, live := d.intent.Release, ours.Name(), d.cluster.CRDs[ours.Name()]
	if !ours.kept() && !want.KeepOff && !want.DeleteCRDs {
		d.refuse("the chart has no keep policy on CRD %s, so Helm would delete it with the release, and every object of its kind. "+
			"Generate the SDK from the chart that you install, give the CRD the annotation %s=keep, or accept that with %s.DeleteCrds",
			name, KeepKey, d.intent.Options)
		return
	}
	if live != nil {
		if owner := live.owner(); d.cluster.Installed[owner] && !want.TakeOwnership {
			d.refuse("CRD %s belongs to the Helm release %s, which is still installed. Switch this one's CRDs off in its values or, "+
				"if that release is the one that you mean, give its name and namespace and set %s.AdoptRelease", name, owner, d.intent.Options)
			return
		}
		if !d.mayReplace(ours, live, true) {
			return
		}
		if labels, annotations := want.ID.Marks(); live.owner() != want.ID || live.Metadata.Labels[managedByKey] != labels[managedByKey] {
			d.Patches = append(d.Patches, marking(adoptManager, live, labels, annotations))
		}
		if patch, needed := restoring(ours, live); needed {
			d.Restores = append(d.Restores, patch)
			d.noteAddress(ours, live)
		}
	}
	if d.noteChange(ours, live); ours.Outline != nil {
		d.CRDs[name] = Written{Versions: d.intent.Versions, Outline: digest(ours.Outline)}
	}
}

func (d *decider) noteAddress(ours, live *CRD) {
	if overridesAddress(live, ours) {
		d.note("CRD %s keeps the address of its conversion webhook, which is not the one that this SDK has, because someone else has set it", ours.Name())
	}
}

func (d *decider) noteChange(ours, live *CRD) (changing bool) {
	if live == nil {
		d.Changing[ours.Name()] = Outline{}
	} else if ours.Outline == nil || len(ours.Outline.Beyond(live.Outline))+len(live.Outline.Beyond(ours.Outline)) > 0 {
		d.Changing[ours.Name()] = live.Outline
	}
	_, changing = d.Changing[ours.Name()]
	return changing
}

// mayReplace reports whether our definition may take the place of the live one. If not, it either refuses the run or
// leaves the live one, which is not possible where Helm does the writing.
func (d *decider) mayReplace(ours, live *CRD, helmWrites bool) bool {
	name := ours.Name()
	last, isOwn := d.lastWrite(live)
	if _, known := d.memory.CRDs[name]; !known && !isOwn && d.memory.Deleters[live.Metadata.UID] != "" {
		d.refuse("CRD %s is also the resource %s, and when that leaves the program Pulumi deletes the CRD and every object of its kind. "+
			"Remove it from the program and run `pulumi state delete '%[2]s'`, which changes nothing in the cluster, or switch this install's CRDs off",
			name, d.memory.Deleters[live.Metadata.UID])
		return false
	}
	now, lost := d.intent.Versions, live.Outline.Beyond(ours.Outline)
	order := cmp.Or(compare(now.Chart, last.Chart), compare(now.SDK, last.SDK))
	rollback := isOwn && order < 0 && d.intent.Release != nil && d.intent.Release.VersionAsked
	switch {
	case ours.Outline != nil && len(lost) == 0, isOwn && order > 0, Matches(d.intent.Overwrite, name):
		return true
	case ours.Outline == nil && (rollback || isOwn && order == 0):
		return true
	case ours.Outline == nil:
		d.refuse("the chart does not render outside Helm, so it is not known whether its CRD %s has all that the cluster's has. "+
			"Generate the SDK from the chart that you install, or accept any loss with %s.OverwriteCrds: {%[1]q}", name, d.intent.Options)
	case !helmWrites && len(ours.Outline.Beyond(live.Outline)) == 0:
		d.note("CRD %s stays as it is: the cluster's has all of this SDK's, and also %s", name, listed(lost))
	case rollback:
		d.note("going back removes from CRD %s: %s", name, listed(lost))
		return true
	default:
		d.refuse("CRD %s in the cluster has %s, which this SDK's lacks. Writing it would remove that from every object of its kind, whoever owns it. "+
			"Generate the SDK from a newer version, leave the CRD out of this install, or accept the loss with %s.OverwriteCrds: {%[1]q}",
			name, listed(lost), d.intent.Options)
	}
	return false
}

// lastWrite reports whether the live schema is the one that this install wrote last, and at which versions.
func (d *decider) lastWrite(live *CRD) (at Versions, isOwn bool) {
	if written, known := d.memory.CRDs[live.Name()]; known && written.Outline == digest(live.Outline) {
		return written.Versions, true
	}
	if d.Current != nil {
		at.Chart = d.Current.Version
		isOwn = live.owner() == d.Current.ID && slices.ContainsFunc(live.writersOf("spec", "versions"), isHelm)
	}
	return at, isOwn || slices.Contains(d.memory.Patched, live.Name()) && live.schemaWrittenBy(applyManager)
}

// atRisk returns the CRDs that the current release has with no keep policy, and that it will no longer render.
func (d *decider) atRisk() (names []string) {
	if d.Current == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.Current.Unkept), func(name string) bool {
		return d.intent.Release.KeepOff || slices.ContainsFunc(d.intent.Rendered, func(c *CRD) bool { return c.Name() == name })
	})
}

// dropped protects the CRDs that an upgrade would delete. There, Helm goes by the annotation on the live object.
func (d *decider) dropped() {
	for _, name := range d.atRisk() {
		live := d.cluster.CRDs[name]
		isApplied := slices.ContainsFunc(d.intent.Applied, func(c *CRD) bool { return c.Name() == name })
		switch {
		case live == nil || live.kept():
		case slices.Contains(d.intent.Release.KnownCRDs, name) && !isApplied:
			d.refuse("CRD %s is switched off, but the running release has it with no keep policy, so Helm would delete it and every object of its kind. "+
				"Run one update with it switched on first, or `kubectl annotate crd %[1]s %s=keep`", name, KeepKey)
		default:
			d.Patches = append(d.Patches, marking(keepManager, live, nil, map[string]string{KeepKey: "keep"}))
		}
	}
}
