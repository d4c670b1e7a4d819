package scenarios

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	walkSteps = flag.Int("walk", 12, "the number of steps of the random walk")
	walkSeed  = flag.Uint64("seed", 1, "its seed")
)

// walk installs, bumps, moves, refreshes, kills and destroys beside another owner, who has an object and at times adds
// a field to the CRD. A run may be refused, but the object must stay, and the CRD may lose only what an upgrade drops.
type walk struct {
	*site
	random *rand.Rand
	// charts has each version so far, and at is the one in the program.
	charts        []tea
	at            int
	release, into string
	// theirField says that the CRD has the other owner's field.
	theirField bool
}

func randomWalk(s *site) {
	w := &walk{site: s, random: rand.New(rand.NewPCG(*walkSeed, 0)), release: "tea", into: s.namespace}
	w.bump()
	s.run(up, w.program()...).Must(s)
	survives, namespaces := s.bystander(s.group(), "Kettle", `{"litres": "1"}`), []string{s.namespace, s.cluster.Namespace(s)}
	outcomes, lasting := map[string]int{}, regexp.MustCompile(`\bsince\d+\b`)
	for step := range *walkSteps {
		before, outcome := lasting.FindAllString(s.fields(), -1), ""
		s.stack.RefreshFirst = w.random.IntN(3) == 0
		switch w.random.IntN(10) {
		case 0, 1, 2:
			w.bump()
			outcome = w.update()
		case 3:
			w.at = max(0, len(w.charts)-1-w.random.IntN(3))
			outcome = w.update()
		case 4, 5:
			w.release, w.into = []string{"tea", "chai"}[w.random.IntN(2)], namespaces[w.random.IntN(2)]
			outcome = w.update()
		case 6:
			outcome = fmt.Sprint("destroyed: ", s.run(destroy).Err == nil)
		case 7:
			outcome = fmt.Sprint("refreshed: ", s.run(refresh).Err == nil)
		case 8:
			outcome = w.killARun()
		case 9:
			outcome = w.toggleTheirField()
		}
		outcomes[outcome]++
		s.Logf("step %d: chart %d as %s/%s: %s", step, w.at+1, w.into, w.release, outcome)
		if survives(); w.theirField {
			before = append(before, "handle")
		}
		s.wantFields(before...)
		// The other owner gives way, or the rest of the walk would be refusals.
		if w.theirField && outcome == "refused: this SDK's lacks" {
			w.toggleTheirField()
		}
	}
	if s.Log(outcomes); outcomes["updated"] == 0 {
		s.Error("no update went through, so the walk shows nothing")
	}
}

// bump goes to a new version. It adds a field for good, has one that the next version drops, and brings its CRD one way or another.
func (w *walk) bump() {
	w.at = len(w.charts)
	fields := []string{"litres", fmt.Sprint("only", w.at)}
	for i := range w.at {
		fields = append(fields, fmt.Sprint("since", i))
	}
	crd := w.kettles(fields...)
	ways := []files{{"crds/k.yaml": crd}, {"templates/k.yaml": crd}, {"templates/k.yaml": kept(crd)}}
	w.charts = append(w.charts, w.chart(fmt.Sprint(w.at+1, ".0.0"), ways[w.random.IntN(len(ways))]))
}

func (w *walk) program(overwrite ...string) program {
	sdk := w.charts[w.at]
	return program{
		sdk.install(nil, object{"name": w.release, "namespace": w.into, "overwriteCrds": append([]string{}, overwrite...)}),
		sdk.kettle("own", []string{"v1", "v1beta1"}[w.random.IntN(2)], object{"litres": "1"}),
	}
}

var (
	rollbackAdvice = regexp.MustCompile("`helm (rollback [^`]*)`")
	onlyDropped    = regexp.MustCompile(`in the cluster has (\w+ \.spec\.only\d+, )+which`)
	refusals       = []string{"would downgrade", "this SDK's lacks", "another release there", "belongs to the Helm release", "already has the Helm release", "--refresh"}
)

// update follows the advice of a run that says how to mend what a kill has left, as a user would.
func (w *walk) update() string {
	result := w.run(up, w.program()...)
	result.Output = unwrapped(result.Output)
	if advice := rollbackAdvice.FindStringSubmatch(result.Output); advice != nil {
		w.helm(strings.Fields(advice[1])...)
		result = w.run(up, w.program()...)
		result.Output = unwrapped(result.Output)
	}
	// After a destroy or a kill, the install no longer knows that it wrote the field which its upgrade drops.
	if onlyDropped.MatchString(result.Output) {
		if result = w.run(up, w.program("kettles.*")...); result.Err == nil {
			return "updated, once told to overwrite"
		}
		result.Output = unwrapped(result.Output)
	}
	if result.Err == nil {
		return "updated"
	}
	if at := slices.IndexFunc(refusals, func(text string) bool { return strings.Contains(result.Output, text) }); at >= 0 {
		return "refused: " + refusals[at]
	}
	w.Errorf("the run failed, and was not refused: %v\n%s", result.Err, result.Output)
	return "failed"
}

func (w *walk) killARun() string {
	w.bump()
	pause := time.Duration(w.random.IntN(1200)) * time.Millisecond
	w.meanwhile(up, w.program(), func() {
		w.hear("pulumi:pulumi:Stack")
		time.Sleep(pause)
		w.kill()
	})
	return "killed"
}

func (w *walk) toggleTheirField() string {
	operation := `{"op": "add", "path": "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/handle", "value": {"type": "string"}}`
	if w.theirField {
		operation = strings.Replace(operation, "add", "remove", 1)
	}
	w.cluster.Kubectl(w, "patch", "crd", "kettles."+w.group(), "--type=json", "-p", "["+operation+"]")
	w.theirField = !w.theirField
	return "another owner's field"
}
