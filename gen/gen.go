// Package gen is crd2sdk as a library: a configuration goes in, files and diagnostics come out.
//
//	result, err := gen.Generate(ctx, &config.Config{
//		Name:  "my-operator",
//		Chart: config.Chart{Ref: "./chart"},
//		Go:    config.Go{Out: "./myoperator"},
//	}, gen.Options{})
//
// [Generate] writes the SDK, [Check] says whether that would change anything, [Bump] moves it to a newer chart,
// and [Load] stops at the typed model. Bad input gives a [diag.Errors] that lists every problem with its position.
package gen

import (
	"io"
	"time"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/internal/names"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/source"
)

// Names records which names an SDK has, so that a later one keeps them.
type Names = names.Ledger

// Changes lists the files that differ between an SDK and the disk.
type Changes = fileset.Changes

// DefaultTimeout bounds one download.
const DefaultTimeout = source.DefaultTimeout

// Parallel is how many SDKs to work on at once. More would save little time, since each uses every core, and cost memory.
const Parallel = 4

// Options are the settings of one run that do not belong in a configuration. The zero value is ready.
type Options struct {
	// Stdin is what the input "-" reads. It defaults to the process's.
	Stdin io.Reader
	// CacheDir keeps downloads. It defaults to $CRD2SDK_CACHE_DIR, and then to crd2sdk in the user's cache folder.
	CacheDir string
	// Timeout bounds each download. It defaults to [DefaultTimeout].
	Timeout time.Duration
	// Progress, if set, is told of each step, perhaps from several goroutines at once.
	Progress func(step string)
	// UpdateLock accepts inputs whose content is no longer what the lock says.
	UpdateLock bool
	// Names are those of an earlier SDK, to be kept. A lock, where there is one, takes their place.
	Names Names
}

func (o Options) progress(step string) {
	if o.Progress != nil {
		o.Progress(step)
	}
}
