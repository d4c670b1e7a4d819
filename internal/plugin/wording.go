package plugin

import (
	"errors"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// wording is a log that respells the options which the runtime's messages name, from Go to the program's language.
type wording struct {
	pulumi.Log
	python atomic.Bool
}

var goOption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(HelmOptions|CRDsArgs|readiness)(\.[A-Z]\w*)+(\(\))?(: \{"[^"]*"\})?|\b(HelmOptions|ExcludeCrds)\b`)
})

func (w *wording) respell(message string) string {
	return goOption().ReplaceAllStringFunc(message, func(option string) string {
		option, list, _ := strings.Cut(option, ": {")
		words := strings.Split(strings.TrimSuffix(option, "()"), ".")
		// Of these, only a function has its package in front.
		if words[0] == "CRDsArgs" || words[0] == "readiness" && words[1] != "InstalledBy" {
			words = words[1:]
		}
		for i, word := range words {
			if words[i] = strings.ToLower(word[:1]) + word[1:]; w.python.Load() {
				words[i] = python.PyName(word)
			}
		}
		if list != "" {
			list = ": [" + strings.TrimSuffix(list, "}") + "]"
		}
		return strings.Join(words, ".") + list
	})
}

func (w *wording) respellError(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(w.respell(err.Error()))
}

func (w *wording) Warn(message string, args *pulumi.LogArgs) error {
	return w.Log.Warn(w.respell(message), args)
}

func (w *wording) Error(message string, args *pulumi.LogArgs) error {
	return w.Log.Error(w.respell(message), args)
}
