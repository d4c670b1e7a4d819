package install

import (
	"fmt"
	"strings"
	"time"

	"github.com/crd2sdk/crd2sdk/templates/go/notready"
	"github.com/crd2sdk/crd2sdk/templates/go/stack"
)

// checkPredecessors looks, before a first install, for a release of the same chart in the stack that this one may be
// meant to succeed. Pulumi would uninstall that one at the end of the run.
func (s *chartSurvey) checkPredecessors() error {
	others := s.history.releases(func(r *savedRelease) bool { return text(r.outputs, "status", "chart") == s.plan.Name })
	if s.isOn("adoptRelease") && !s.decision.Start.ReuseName {
		if len(others) > 0 {
			return fmt.Errorf("HelmOptions.AdoptRelease finds no release %s, but the stack has %s, of the same chart. "+
				"Give that name and namespace to take it over, or drop the option to install another", s.id, others[0].id)
		}
		s.warn("there is no release %s to adopt, so it is installed", s.id)
	}
	for _, other := range others {
		component, isChild := strings.CutSuffix(other.urn.Name(), "-"+releaseRole)
		if !isChild || !strings.HasSuffix(string(other.urn.QualifiedType()), s.plan.Token+"$"+releaseType) || other.id == s.id {
			continue
		}
		// The short wait spares a program that declares both components a reading of the other's release.
		claim := s.plan.Token + " " + component
		if stack.AwaitClaim(s.ctx, claim, 100*time.Millisecond) {
			continue
		}
		last, err := s.lastRevision(other.id, other.revision())
		if err != nil {
			return err
		}
		live, err := s.readRelease(other.id, last)
		if err != nil {
			return err
		}
		if len(live.DeleteHooks) > 0 && !stack.AwaitClaim(s.ctx, claim, notready.Pace().DeclarationPatience) {
			return fmt.Errorf("the component %q has left the program, so this run would uninstall its release %s, which runs hooks that may wipe its data: %s. "+
				"If you have renamed it, give it the alias %[1]q. If not, remove it in an update of its own", component, other.id, strings.Join(live.DeleteHooks, ", "))
		}
	}
	return nil
}
