package names

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/version"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// refsFolder holds the reference shapes.
const refsFolder = "refs"

var reservedFolders = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(internal|vendor|testdata|readiness|` + refsFolder + `|con|prn|aux|nul|(com|lpt)\d)$`)
})

// isReservedFolder reports whether Go, Windows or the SDK itself has a use for a folder of this name.
func isReservedFolder(name string) bool { return reservedFolders().MatchString(name) }

// modules returns a module for each group and version.
func (n *namer) modules() []*model.Module {
	byVersion := map[string]*model.Module{}
	var groups []string
	for _, c := range n.pkg.CRDs {
		for _, r := range c.Versions {
			if byVersion[r.APIVersion()] == nil {
				byVersion[r.APIVersion()] = &model.Module{Group: c.Group, Version: r.Version}
				groups = append(groups, c.Group)
			}
			r.Module = byVersion[r.APIVersion()]
			r.Module.Resources = append(r.Module.Resources, r)
		}
	}
	folders := n.groupFolders(slices.Compact(slices.Sorted(slices.Values(groups))))
	modules := slices.SortedFunc(maps.Values(byVersion), func(a, b *model.Module) int {
		return cmp.Or(strings.Compare(a.Group, b.Group), version.CompareKubeAwareVersionStrings(b.Version, a.Version))
	})
	taken := map[string]bool{}
	for _, m := range modules {
		m.Name = rootPackage(m.Version)
		for isReservedFolder(m.Name) || taken[m.Group+"/"+m.Name] {
			m.Name += "x"
		}
		m.Path, taken[m.Group+"/"+m.Name] = folders[m.Group]+"/"+m.Name, true
		slices.SortFunc(m.Resources, func(a, b *model.Resource) int { return strings.Compare(a.CRD.Kind, b.CRD.Kind) })
	}
	return modules
}

// groupFolders gives each group its first label, and further labels only to settle a clash.
func (n *namer) groupFolders(groups []string) map[string]string {
	folders := n.memory.next.Packages
	taken := map[string]bool{}
	take := func(group, folder string) bool {
		if folder == "" || folder != lowerAlphanumeric(folder) || taken[folder] || isReservedFolder(folder) {
			return false
		}
		folders[group], taken[folder] = folder, true
		return true
	}
	open := slices.DeleteFunc(groups, func(group string) bool { return take(group, n.memory.previous.Packages[group]) })
	for labels := 1; len(open) > 0; labels++ {
		wish := func(group string) string {
			parts := strings.Split(group, ".")
			if labels > len(parts) {
				return lowerAlphanumeric(group) + strconv.Itoa(labels-len(parts)+1)
			}
			return lowerAlphanumeric(strings.Join(parts[:labels], ""))
		}
		wanted := map[string]int{}
		for _, group := range open {
			wanted[wish(group)]++
		}
		open = slices.DeleteFunc(open, func(group string) bool {
			outOfLabels := labels > strings.Count(group, ".")
			return (wanted[wish(group)] == 1 || outOfLabels) && take(group, wish(group))
		})
	}
	return folders
}
