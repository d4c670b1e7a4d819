package values

import (
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// words splits a key into lower-case words: "podDNSConfig" and "pod_dns_config" have the same three.
func words(name string) []string {
	var spaced strings.Builder
	runes := []rune(name)
	for i, c := range runes {
		if i > 0 && unicode.IsUpper(c) && (!unicode.IsUpper(runes[i-1]) || i+2 < len(runes) && unicode.IsLower(runes[i+1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// endsIn reports whether a key's last words are one of the comma-separated phrases.
func endsIn(name, phrases string) bool {
	spelled := " " + strings.Join(words(name), " ")
	for phrase := range strings.SplitSeq(phrases, ", ") {
		if before, found := strings.CutSuffix(spelled, phrase); found && strings.HasSuffix(before, " ") {
			return true
		}
	}
	return false
}

func startsWith(name string, first ...string) bool {
	all := words(name)
	return len(all) > 0 && slices.Contains(first, all[0])
}

const (
	wholeNumbers = "replicas, count, port, seconds, retries, burst, workers, history limit, backoff limit, concurrency"
	intOrStrings = "min available, max unavailable, max surge, target port"
	durations    = "timeout, interval, duration, period, ttl, delay, age"
	// printedTexts are names of text wherever they are not names of objects.
	printedTexts = "policy, type, format, mode, key, secret, token, label, ref, uid, version, script, server, endpoint, project, provider, " +
		"strategy, selector, image, annotation, cert, certificate, bundle, user, schedule"
)

func isCount(name string) bool {
	return endsIn(name, wholeNumbers+", level, verbosity, limit, mode, user, group") || slices.Contains(words(name), "concurrent")
}

func isFraction(name string) bool {
	return endsIn(name, "ratio, rate, qps, factor, fraction, multiplier, probability, percent, percentage, sampling, jitter")
}

func isQuantity(name string) bool { return endsIn(name, "cpu, memory, storage") }

// takesUnit reports whether a value that defaults to a number is likely to take "25%", "30s" or "1.2.3" too.
func takesUnit(name string, defaults []*yaml.Node) bool {
	zero := slices.ContainsFunc(defaults, func(node *yaml.Node) bool { return node.Value == "0" })
	return endsIn(name, intOrStrings+", tag, version") || zero && endsIn(name, durations+", size")
}

// kindsOfName is the last resort for a value with no default: the names that mean the same in every chart.
func kindsOfName(e *evidence) kindSet {
	name := e.name
	switch {
	case e.elementOf == model.List && endsIn(name, "args, arguments, flags, command, namespaces, names, ips, cidrs, ranges, domains, urls, modes, finalizers, usages, paths"):
		return text
	case e.elementOf != model.Any:
		return 0
	case endsIn(name, "enabled, disabled, create, install, insecure, skip verify, read only") || startsWith(name, "enable", "disable", "use", "is", "skip", "allow"):
		return boolean
	case endsIn(name, intOrStrings):
		return intOrString
	case endsIn(name, wholeNumbers):
		return integer
	case endsIn(name, "name, namespace, name override, fullname override, namespace override, registry, repository, tag, digest, sha, "+
		"pull policy, path, url, uri, host, hostname, domain, address, ip, scheme, protocol, prefix, suffix, class, existing secret, "+
		"existing claim, username, password, api version, kind, file, dir, region, email, description, summary"):
		return text
	}
	return 0
}

// conventions gives the Kubernetes type that a name stands for nearly everywhere, the longer names first.
var conventions = []struct{ phrases, spelling string }{
	{"target labels, source labels", "[]string"},
	{"labels, annotations, node selector", "map[string]string"},
	{"tolerations", "[]core/v1.Toleration"},
	{"node affinity", "core/v1.NodeAffinity"},
	{"pod anti affinity", "core/v1.PodAntiAffinity"},
	{"pod affinity", "core/v1.PodAffinity"},
	{"affinity", "core/v1.Affinity"},
	{"topology spread constraints", "[]core/v1.TopologySpreadConstraint"},
	{"resources", "core/v1.ResourceRequirements"},
	{"pod security context", "core/v1.PodSecurityContext"},
	{"container security context", "core/v1.SecurityContext"},
	{"image pull secrets", "[]core/v1.LocalObjectReference"},
	{"host aliases", "[]core/v1.HostAlias"},
	{"dns config", "core/v1.PodDNSConfig"},
	{"volume mounts", "[]core/v1.VolumeMount"},
	{"volumes", "[]core/v1.Volume"},
	{"containers", "[]core/v1.Container"},
	{"env from", "[]core/v1.EnvFromSource"},
	{"env, envs, env vars", "[]core/v1.EnvVar"},
	{"liveness probe, readiness probe, startup probe", "core/v1.Probe"},
	{"match expressions", "[]meta/v1.LabelSelectorRequirement"},
	{"label selector, pod selector, object selector", "meta/v1.LabelSelector"},
}

func conventionalType(name string) string {
	for _, c := range conventions {
		if endsIn(name, c.phrases) {
			return c.spelling
		}
	}
	return ""
}
