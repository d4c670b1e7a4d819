package plugin

import (
	"fmt"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/crd2sdk/crd2sdk/templates/go/gate"
	"github.com/crd2sdk/crd2sdk/templates/go/stack"
)

// client is the gate of a TypeScript or Python program.
type client struct {
	*session
	run *gate.Run
	// installs take each install's "installed" message.
	installs []chan message
	// turns has what gives a turn back, by the URN of the resource that has it.
	turns sync.Map
}

func newClient(s *session, run *gate.Run) *client { return &client{session: s, run: run} }

// hear takes a message that needs no answer. It must not wait.
func (c *client) hear(m message) error {
	switch {
	case m.Op == "install":
		c.declare(m)
	case m.Op == "installed" && m.Install >= 0 && m.Install < len(c.installs):
		select {
		case c.installs[m.Install] <- m:
		default:
		}
	case m.Op == "deadline" && m.Deadline != nil:
		deadline, err := gate.ParseDeadline(*m.Deadline)
		if err != nil {
			return fmt.Errorf("the SDK's deadline: %w", err)
		}
		c.run.SetDeadline(deadline)
	case m.Op == "done":
		if leave, held := c.turns.LoadAndDelete(m.URN); held {
			leave.(func(bool))(true)
		}
	default:
		return fmt.Errorf("the plugin does not know the message %q", m.Op)
	}
	return nil
}

func (c *client) declare(m message) {
	installed := make(chan message, 1)
	c.installs = append(c.installs, installed)
	// Of a component that it has constructed, the plugin knows more than the client does.
	outcome := sync.OnceValue(func() *gate.Install {
		end := <-installed
		c.mu.Lock()
		defer c.mu.Unlock()
		if own := c.constructed[end.URN]; own != nil {
			return own
		}
		return &gate.Install{
			Parts:     func() ([]pulumi.Resource, error) { return resourcesAt(end.Parts), nil },
			Misjudges: func(resource.PropertyValue) bool { return end.Changes },
		}
	})
	install := &gate.Install{
		Token: m.Token, Name: m.Name, Cluster: m.Cluster, Encloses: m.Component && !m.Own,
		Parts:     func() ([]pulumi.Resource, error) { return outcome().Parts() },
		Misjudges: func(object resource.PropertyValue) bool { return outcome().Misjudges(object) },
	}
	if m.Own {
		install.Started = c.arrival(m.Token, m.Name).came
		stack.Claim(c.ctx, m.Token+" "+m.Name)
	}
	c.run.Add(install)
}

func (c *client) answer(m message) answer {
	switch m.Op {
	case "guard":
		a, err := c.guard(m)
		if err != nil {
			a.Error = fmt.Sprintf("%s: %v", m.Name, err)
		}
		return a
	case "error":
		return answer{Retry: len(m.Errors) > 0 && c.run.OnError(&pulumi.ErrorHookArgs{
			URN: pulumi.URN(m.URN), Type: tokens.Type(m.Token), Name: m.Name, FailedOperation: m.Operation, Errors: m.Errors,
		})}
	}
	return answer{Error: fmt.Sprintf("the plugin does not know the question %q", m.Op)}
}

// guard answers when a resource, which waits for nothing else, may go to the engine.
func (c *client) guard(m message) (a answer, err error) {
	settings := gate.Settings{BeforeInstall: m.BeforeInstall}
	if m.Deadline != nil {
		deadline, err := gate.ParseDeadline(*m.Deadline)
		if err != nil {
			return a, fmt.Errorf("the deadline %w", err)
		}
		settings.Deadline = &deadline
	}
	provider, err := c.provider(m.Provider)
	if err != nil {
		return a, err
	}
	g := c.run.Guard(gate.Subject{
		Token: m.Token, Name: m.Name, Version: m.Version, DownloadURL: m.DownloadURL,
		URN:      func() (pulumi.URN, error) { return pulumi.URN(m.URN), nil },
		Provider: func() (gate.Cluster, pulumi.ProviderResource) { return m.Cluster, provider },
	}, settings, m.Earlier)

	edge, err := g.Edge()
	if a.Edge = strings.Join(urnsOf(edge), "\n"); err != nil {
		return a, err
	} else if m.Component {
		return a, g.Bequeath()
	}
	var sent structpb.Struct
	if err := sent.UnmarshalJSON(m.Inputs); err != nil {
		return a, fmt.Errorf("its inputs cannot be sent: %w", err)
	}
	inputs, err := readInputs(&sent)
	if err != nil {
		return a, err
	}
	a.Misjudged = m.Own && c.ctx.DryRun() && g.Misjudged(inputs.PropertyValue)
	if m.Unqueued {
		return a, g.Bypass()
	}
	leave, err := g.Enter(inputs.PropertyValue, !m.Own)
	if err != nil {
		return a, err
	}
	// Two resources with one URN end the run, but only if the second reaches the engine.
	if earlier, held := c.turns.Swap(m.URN, leave); held {
		earlier.(func(bool))(false)
	}
	return a, nil
}
