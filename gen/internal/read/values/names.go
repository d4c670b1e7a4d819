package values

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// words is a key in lower case with a space before each word: "podDNSConfig" and "pod_dns_config" are " pod dns config".
type words string

func wordsOf(name string) words {
	spaced := make([]rune, 0, 64)
	runes, startsWord := []rune(name), true
	for i, c := range runes {
		if !unicode.IsLetter(c) && !unicode.IsDigit(c) {
			startsWord = true
			continue
		}
		if startsWord || unicode.IsUpper(c) && (!unicode.IsUpper(runes[i-1]) || i+2 < len(runes) && unicode.IsLower(runes[i+1])) {
			spaced = append(spaced, ' ')
		}
		spaced, startsWord = append(spaced, unicode.ToLower(c)), false
	}
	return words(spaced)
}

// endIn reports whether the last words are one of the comma-separated phrases.
func (w words) endIn(phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, ", ") {
		if before, found := strings.CutSuffix(string(w), phrase); found && strings.HasSuffix(before, " ") {
			return true
		}
	}
	return false
}

func endsIn(name, phrases string) bool { return wordsOf(name).endIn(phrases) }

func startsWith(name string, first ...string) bool {
	word, _, _ := strings.Cut(strings.TrimSpace(string(wordsOf(name))), " ")
	return slices.Contains(first, word)
}

const (
	wholeNumbers = "replicas, count, port, seconds, retries, burst, workers, history limit, backoff limit, concurrency"
	intOrStrings = "min available, max unavailable, max surge, target port"
	durations    = "timeout, interval, duration, period, ttl, delay, age"
	// printedTexts are names that mean a string, if a template prints the value and reads no key of it.
	printedTexts = "policy, type, format, mode, key, secret, token, label, ref, uid, version, script, server, endpoint, project, provider, " +
		"strategy, selector, image, annotation, cert, certificate, bundle, user, schedule, arn, template, bucket, command"
)

func isCount(name string) bool {
	return endsIn(name, wholeNumbers+", level, verbosity, limit, mode, user, group") || isConcurrency(name)
}

func isConcurrency(name string) bool {
	return strings.Contains(string(wordsOf(name)), " max concurrent ")
}

func isFraction(name string) bool {
	return endsIn(name, "ratio, rate, qps, factor, fraction, multiplier, probability, percent, percentage, sampling, jitter, percentiles, quantiles, buckets")
}

func isQuantity(name string) bool { return endsIn(name, "cpu, memory, storage") }

// takesUnit reports whether a value that defaults to a number is likely to take "25%", "30s" or "1.2.3" too.
func takesUnit(name string, defaults []*yaml.Node) bool {
	zero := slices.ContainsFunc(defaults, func(node *yaml.Node) bool { return node.Value == "0" })
	return endsIn(name, intOrStrings+", tag, version") || zero && endsIn(name, durations+", size")
}

// mayBeLarge reports whether a number is likely to reach a million. Helm prints such a one as 2.16e+07, and its
// remedy is to give it as text.
func mayBeLarge(name string, defaults []*yaml.Node) bool {
	const units = "ms, millis, milliseconds, us, micros, microseconds, ns, nanos, nanoseconds, bits, bytes, size, buffer, capacity, offset, " +
		"samples, series, points, records, rows, lines, entries, events, messages, items, objects, documents, tokens"
	return endsIn(name, units) || slices.ContainsFunc(defaults, func(node *yaml.Node) bool {
		value, err := strconv.ParseFloat(node.Value, 64)
		return err == nil && value >= 1_000_000
	})
}

// kindsOfName is the last resort for a value with no default: the names that mean the same in every chart.
func kindsOfName(e *evidence) kindSet {
	name := e.name
	switch {
	case e.elementOf == model.List && endsIn(name, "args, arguments, flags, command, namespaces, names, ips, cidrs, ranges, domains, urls, modes, finalizers, usages, paths, hostnames, ip families"):
		return text
	case e.elementOf != model.Any:
		return 0
	case endsIn(name, "enabled, disabled, create, install, insecure, skip verify, read only") || startsWith(name, "enable", "disable", "use", "is", "skip", "allow"):
		return boolean
	case endsIn(name, intOrStrings):
		return intOrString
	case endsIn(name, wholeNumbers) || isConcurrency(name):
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
	spelled := wordsOf(name)
	for _, c := range conventions {
		if spelled.endIn(c.phrases) {
			return c.spelling
		}
	}
	return ""
}
