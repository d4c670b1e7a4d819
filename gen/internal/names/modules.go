package names

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// refsFolder holds the reference shapes.
const refsFolder = "refs"

var reservedFolders = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(internal|vendor|testdata|readiness|` + refsFolder + `|con|prn|aux|nul|(com|lpt)\d)$`)
})

// isReservedFolder reports whether Go, Windows or the SDK itself has a use for a folder of this name.
func isReservedFolder(name string) bool { return reservedFolders().MatchString(name) }

// nameModules gives each module its folder and its Go package name.
func (n *namer) nameModules() {
	n.pkg.Root.Name = rootPackage(n.pkg.Name)
	var groups []string
	for _, m := range n.pkg.Modules {
		groups = append(groups, m.Group)
	}
	folders, taken := n.groupFolders(slices.Compact(groups)), map[string]bool{}
	for _, m := range n.pkg.Modules {
		m.Name = rootPackage(m.Version)
		for isReservedFolder(m.Name) || taken[m.Group+"/"+m.Name] {
			m.Name += "x"
		}
		m.Path, taken[m.Group+"/"+m.Name] = folders[m.Group]+"/"+m.Name, true
	}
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
	for _, chosen := range n.pkg.ChosenPackages {
		if folders[chosen.Group] != "" {
			n.diags.Errorf(chosen.Pos, "override: the package of %s is named twice", chosen.Group)
		} else if !take(chosen.Group, chosen.Name) {
			n.diags.Errorf(chosen.Pos, "override: %q cannot name the package of %s; use lower-case letters and digits, and a name that is neither reserved nor another group's", chosen.Name, chosen.Group)
		}
	}
	open := slices.DeleteFunc(groups, func(group string) bool { return folders[group] != "" || take(group, n.memory.previous.Packages[group]) })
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
