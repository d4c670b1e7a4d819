//go:build unix

package main

import (
	"encoding/json"
	"os"
)

// results are the builds so far. All of them take most of an hour, so -keep lets a later run go on from them.
var results = struct {
	// Projects has ours, and then the baseline's.
	Projects   map[string][2]builds
	Kubernetes map[string]cost
}{map[string][2]builds{}, map[string]cost{}}

func loadResults() {
	if exists(*keepFile) {
		data, err := os.ReadFile(*keepFile)
		must(err)
		must(json.Unmarshal(data, &results))
	}
}

// kept returns the builds of a project, and calls build only if there are none yet.
func kept(project string, build func() [2]builds) [2]builds {
	if _, known := results.Projects[project]; !known {
		results.Projects[project] = build()
		if *keepFile != "" {
			data, err := json.MarshalIndent(results, "", "  ")
			must(err)
			must(os.WriteFile(*keepFile, data, 0o666))
		}
	}
	return results.Projects[project]
}
