package tfprovider

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/crd2sdk/crd2sdk/internal/apply"
	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// errUndecided ends the survey of a plan that cannot see the cluster, or does not know an input that matters.
var errUndecided = errors.New("only the apply can decide")

// installNotes are what one run of an install tells the next.
type installNotes struct {
	CRDs map[string]decide.Written `json:"crds,omitempty"`
	// Doomed are the CRDs that a destroy deletes.
	Doomed []string `json:"doomed,omitempty"`
	// Began says that the release's name was free when the install took it.
	Began bool `json:"began,omitempty"`
}

// survey reads the cluster for package decide, and carries its patches out.
type survey struct {
	*provider
	client *apply.Client
	// inherited names the CRDs that the first modules have written, through the kubectl provider.
	inherited []string
}

// survey fails a plan only where the apply is sure to fail too.
func (p *provider) survey(ctx context.Context, planning bool) (*survey, error) {
	client, err := p.connect(ctx)
	if err != nil && planning && !apierrors.IsForbidden(err) && !apierrors.IsUnauthorized(err) {
		return nil, errUndecided
	} else if err != nil {
		return nil, fmt.Errorf("cannot look up what the cluster has, and so cannot tell what this run would do to it: %w", err)
	}
	return &survey{provider: p, client: client}, nil
}

func crdRef(name string) apply.Ref {
	return apply.Ref{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: name}
}

func cannotLookUp(what string, err error) error {
	return fmt.Errorf("cannot look up the %s, and so cannot tell what this run would do to it: %w", what, err)
}

// formerManager wrote the CRDs of the first modules, and marked each with an annotation that starts with formerMark.
const formerManager, formerMark = "terraform", "crd2sdk-revision-"

// decide reads the CRDs that the run may write. cluster has the releases already.
func (s *survey) decide(ctx context.Context, intent decide.Intent, memory decide.Memory, cluster decide.Cluster) (*decide.Decision, error) {
	names := decide.CRDsToRead(intent, memory, cluster)
	found := make([]*decide.CRD, len(names))
	var reads errgroup.Group
	for i, name := range names {
		reads.Go(func() error {
			data, err := s.client.Get(ctx, crdRef(name))
			if data != nil {
				found[i], err = decide.ParseCRD(data)
			}
			if err != nil {
				return cannotLookUp("CustomResourceDefinition "+name, err)
			}
			return nil
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	cluster.CRDs, cluster.Installed = map[string]*decide.CRD{}, map[decide.ReleaseID]bool{}
	for _, c := range slices.DeleteFunc(found, func(c *decide.CRD) bool { return c == nil }) {
		cluster.CRDs[c.Name()] = c
		if slices.ContainsFunc(slices.Collect(maps.Keys(c.Metadata.Annotations)), func(key string) bool { return strings.HasPrefix(key, formerMark) }) {
			c.Inherit(formerManager)
			s.inherited = append(s.inherited, c.Name())
		}
	}
	for _, owner := range decide.OwnersToCheck(intent, memory, cluster) {
		release, err := s.release(ctx, owner)
		if err != nil {
			return nil, err
		}
		cluster.Installed[owner] = release != nil && release.Status != "uninstalled"
	}
	return decide.Decide(intent, memory, cluster)
}

// liveRelease is a release as the cluster has it.
type liveRelease struct {
	*decide.Release
	// byTerraform says that Terraform's Helm provider has written one of its records. That stands in for the
	// state of helm_release, which no other resource can see before it has been applied.
	byTerraform bool
	// changedByHand says that something else has written the last one.
	changedByHand bool
}

// release returns nil if there is none.
func (s *survey) release(ctx context.Context, id decide.ReleaseID) (*liveRelease, error) {
	records, err := s.client.Secrets(ctx, id.Namespace, labels.Set{"owner": "helm", "name": id.Name}.String())
	live, last := &liveRelease{}, 0
	for _, record := range records {
		revision, _ := strconv.Atoi(record.Labels["version"])
		ours := slices.ContainsFunc(record.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
			return strings.HasPrefix(entry.Manager, decide.TerraformHelm)
		})
		if live.byTerraform = live.byTerraform || ours; revision > last {
			last, live.changedByHand = revision, !ours
		}
	}
	if err == nil && last > 0 {
		live.Release, err = decide.ReadRelease(id, last, func(revision int) ([]byte, error) {
			return s.client.Get(ctx, apply.Ref{APIVersion: "v1", Kind: "Secret", Namespace: id.Namespace, Name: decide.RecordName(id, revision)})
		})
	}
	if err != nil {
		return nil, cannotLookUp("Helm release "+id.String(), err)
	} else if last == 0 {
		return nil, nil
	}
	return live, nil
}

// patch writes CRDs side by side.
func (s *survey) patch(ctx context.Context, patches []decide.Patch) error {
	var writes errgroup.Group
	for _, p := range patches {
		ref := apply.Ref{APIVersion: p.Fields.APIVersion, Kind: p.Fields.Kind, Name: p.Fields.Name()}
		writes.Go(func() error {
			err := patience(ctx, ref, s.deadline).Do(ctx, func() error {
				_, _, err := s.client.Apply(ctx, apply.Write{Ref: ref, Body: encode(p.Fields), Manager: p.Manager, Force: true})
				if err == nil && p.Fields.Spec["versions"] != nil && slices.Contains(s.inherited, ref.Name) {
					err = release(ctx, s.client, ref, formerManager)
				}
				return err
			})
			if err != nil {
				return fmt.Errorf("%s: %w", ref, err)
			}
			return nil
		})
	}
	return writes.Wait()
}

func (s *survey) awaitEstablished(ctx context.Context, patches []decide.Patch) error {
	for _, p := range slices.DeleteFunc(slices.Clone(patches), func(p decide.Patch) bool { return !p.AwaitEstablished }) {
		ref := crdRef(p.Fields.Name())
		err := patience(ctx, ref, s.deadline).Do(ctx, func() error {
			live, err := get(ctx, s.client, ref)
			if err != nil || live == nil || live.lacksCondition("Established", "True") == "" {
				return err
			}
			return apply.Late("the server to establish it", "Check its conditions with kubectl describe crd.", errors.New(live.lacksCondition("Established", "True")))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// deleteCRDs deletes every object of their kinds too.
func (p *provider) deleteCRDs(ctx context.Context, names []string) error {
	for _, name := range names {
		client, err := p.connect(ctx)
		if err == nil {
			err = patience(ctx, crdRef(name), p.deadline).Do(ctx, func() error { return client.Delete(ctx, crdRef(name), "") })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func shipped(plan *decide.Plan, names, excluded []string) (crds []*decide.CRD, err error) {
	for _, name := range slices.DeleteFunc(slices.Clone(names), func(name string) bool { return decide.Matches(excluded, name) }) {
		c, err := plan.Shipped(name)
		if err != nil {
			return nil, err
		}
		crds = append(crds, c)
	}
	return crds, nil
}

func namesOf(crds []*decide.CRD) (names []string) {
	for _, c := range crds {
		names = append(names, c.Name())
	}
	return names
}
