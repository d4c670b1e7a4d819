package scenarios

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"time"
)

var (
	walkSteps = flag.Int("walk", 12, "the number of steps of the random walk")
	walkSeed  = flag.Uint64("seed", 1, "its seed")
)

// Each version of the chart, with the fields of its CRD. The second drops one that the first had, and the third brings
// the CRD another way.
var walkVersions = []struct {
	version, file string
	fields        []string
}{
	{"1.0.0", "templates/k.yaml", []string{"litres", "legacy"}},
	{"2.0.0", "templates/k.yaml", []string{"litres", "colour"}},
	{"3.0.0", "crds/k.yaml", []string{"litres", "colour", "spout"}},
	{"4.0.0", "templates/k.yaml", []string{"litres", "colour", "spout", "lid"}},
}

var rollbackAdvice = regexp.MustCompile("`helm (rollback [^`]*)`")

// randomWalk installs, bumps, moves, refreshes, kills and destroys beside another owner, who has an object and
// sometimes adds a field to the CRD. A run may be refused, but the object must stay, and the CRD may lose no field but
// "legacy", which the install's own upgrade drops.
func randomWalk(s *site) {
	random := rand.New(rand.NewPCG(*walkSeed, 0))
	var sdks []tea
	for _, v := range walkVersions {
		sdks = append(sdks, s.chart(v.version, files{v.file: s.kettles(v.fields...)}))
	}
	namespaces := []string{s.namespace, s.cluster.Namespace(s)}
	at, name, namespace := 0, "tea", s.namespace
	current := func() program {
		return program{
			sdks[at].install(nil, object{"name": name, "namespace": namespace}),
			sdks[at].kettle("own", []string{"v1", "v1beta1"}[random.IntN(2)], object{"litres": "1"}),
		}
	}
	s.run(up, current()...).Must(s)
	survives, theirs, outcomes := s.bystander(s.group(), "Kettle", `{"litres": "1"}`), map[string]bool{}, map[string]int{}

	// update does what a failed run says will mend it, as a user would.
	update := func() string {
		result := s.run(up, current()...)
		if advice := rollbackAdvice.FindStringSubmatch(result.Output); advice != nil {
			s.helm(strings.Fields(advice[1])...)
			result = s.run(up, current()...)
		}
		for _, refusal := range []string{"would downgrade", "which this SDK's lacks", "another release there", "AdoptRelease", "belongs to the Helm release", "--refresh"} {
			if result.Err != nil && strings.Contains(result.Output, refusal) {
				return "refused: " + refusal
			}
		}
		if result.Err != nil {
			s.Logf("failed:\n%s", result.Output)
			return "failed"
		}
		return "updated"
	}
	for step := range *walkSteps {
		var outcome string
		s.stack.RefreshFirst = random.IntN(3) == 0
		switch action := random.IntN(10); action {
		case 0, 1, 2:
			at = min(at+1, len(sdks)-1)
			outcome = update()
		case 3:
			at = random.IntN(len(sdks))
			outcome = update()
		case 4, 5:
			name, namespace = []string{"tea", "chai"}[random.IntN(2)], namespaces[random.IntN(2)]
			outcome = update()
		case 6:
			outcome = fmt.Sprint("destroyed: ", s.stack.Destroy().Err == nil)
		case 7:
			outcome = fmt.Sprint("refreshed: ", s.stack.Refresh().Err == nil)
		case 8:
			at, outcome = min(at+1, len(sdks)-1), "killed"
			pause := time.Duration(random.IntN(1500)) * time.Millisecond
			s.meanwhile(up, current(), func() {
				s.hear("tea:index:Tea")
				time.Sleep(pause)
				s.stack.Kill()
			})
		case 9:
			// The other owner adds a field, or takes theirs back, so that the walk does not end in refusals.
			operation := `{"op": "add", "path": "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/handle", "value": {"type": "string"}}`
			if theirs["handle"] {
				operation = strings.Replace(operation, "add", "remove", 1)
			}
			s.cluster.Kubectl(s, "patch", "crd", "kettles."+s.group(), "--type=json", "-p", "["+operation+"]")
			theirs["handle"], outcome = !theirs["handle"], "another owner's field"
		}
		outcomes[outcome]++
		s.Logf("step %d: chart %s as %s/%s: %s", step, walkVersions[at].version, namespace, name, outcome)

		survives()
		for _, field := range []string{"litres", "colour", "spout", "lid", "handle"} {
			if theirs[field] {
				s.wantFields(field)
			}
			theirs[field] = strings.Contains(s.fields(), field+":")
		}
	}
	if s.Log(outcomes); outcomes["updated"] == 0 {
		s.Error("no update went through, so the walk shows nothing")
	}
}
