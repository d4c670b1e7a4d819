package tfprovider

import (
	"regexp"
	"strings"
)

// Package decide names options as the Go SDK has them.
var (
	goOption = regexp.MustCompile(`\b(?:(HelmOptions|CRDsArgs)\.)?(ExcludeCrds|OverwriteCrds|DeleteCrds|AdoptRelease|ResetValues)\b(?:: \{("[^"]*")\})?`)
	capital  = regexp.MustCompile(`\B[A-Z]`)
	phrases  = strings.NewReplacer(
		"HelmOptions.RepositoryOpts.Repo", "helm_repository", "HelmOptions.Chart", "helm_chart", "HelmOptions.Version", "helm_version",
		"`pulumi up --refresh`", "the next apply", "this component's", "this module's", "the program", "the configuration",
		"Run one update", "Run one apply", "next update", "next apply",
	)
)

// respell names them as a module does, whose variables for them start with prefix.
func respell(message, prefix string) string {
	return goOption.ReplaceAllStringFunc(phrases.Replace(message), func(option string) string {
		parts := goOption.FindStringSubmatch(option)
		variable := prefix + strings.ToLower(capital.ReplaceAllString(parts[2], "_$0"))
		if parts[3] != "" {
			variable += " = [" + parts[3] + "]"
		}
		return variable
	})
}
