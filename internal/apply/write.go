package apply

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"
	"k8s.io/client-go/util/retry"
)

// clientSideManager owns the fields that plain `kubectl apply` set.
const clientSideManager = "kubectl-client-side-apply"

// write is one server-side apply.
type write struct {
	path          string
	body          []byte
	manager       string
	force, dryRun bool
	// create is for an object whose name the server makes up, and which so cannot be applied.
	create bool
	// whole asks for the stored object, and not only its metadata.
	whole bool
}

// written is the server's answer to a write.
type written struct {
	metav1.PartialObjectMetadata
	created  bool
	warnings []string
	body     []byte
}

// apply also takes over an object from plain `kubectl apply`, as if it had always been applied on the server.
func (c *cluster) apply(ctx context.Context, w write) (*written, error) {
	result, err := c.patch(ctx, w)
	if onlyClientSideConflicts(err) {
		w.force = true
		result, err = c.patch(ctx, w)
	}
	if err != nil || w.dryRun || !slices.ContainsFunc(result.ManagedFields, isClientSide) {
		return result, err
	}
	// While the old manager shares a field, dropping it from the manifest would not remove it from the object.
	if err := retry.RetryOnConflict(retry.DefaultBackoff, func() error { return c.adoptFields(ctx, w) }); err != nil {
		return nil, fmt.Errorf("applied, but could not take over the fields of kubectl apply: %w", err)
	}
	var again unstructured.Unstructured
	if err := again.UnmarshalJSON(w.body); err != nil {
		return nil, err
	}
	// A manifest's resourceVersion has been honoured by now, and our own writes have outdated it.
	again.SetResourceVersion("")
	if w.body, err = json.Marshal(again.Object); err != nil {
		return nil, err
	}
	return c.patch(ctx, w)
}

func (c *cluster) patch(ctx context.Context, w write) (*written, error) {
	request := c.client.Patch(types.ApplyPatchType).Param("force", strconv.FormatBool(w.force))
	if w.create {
		request = c.client.Post().SetHeader("Content-Type", "application/json")
	}
	request.AbsPath(w.path).Body(w.body).Param("fieldManager", w.manager).Param("fieldValidation", metav1.FieldValidationStrict)
	if !w.whole {
		// A CRD's schema can run to a megabyte.
		request.SetHeader("Accept", "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json")
	}
	if w.dryRun {
		request.Param("dryRun", metav1.DryRunAll)
	}
	var result written
	response := request.Do(ctx).WasCreated(&result.created)
	if err := decode(response, &result.PartialObjectMetadata); err != nil {
		return nil, err
	}
	result.body, _ = response.Raw()
	for _, warning := range response.Warnings() {
		result.warnings = append(result.warnings, warning.Text)
	}
	return &result, nil
}

func (c *cluster) adoptFields(ctx context.Context, w write) error {
	var live metav1.PartialObjectMetadata
	if err := c.get(ctx, w.path, &live); err != nil {
		return err
	}
	patch, err := csaupgrade.UpgradeManagedFieldsPatch(&live, sets.New(clientSideManager), w.manager)
	if err != nil || patch == nil {
		return err
	}
	return c.client.Patch(types.JSONPatchType).AbsPath(w.path).Body(patch).Do(ctx).Error()
}

func isClientSide(entry metav1.ManagedFieldsEntry) bool {
	return entry.Manager == clientSideManager && entry.Operation == metav1.ManagedFieldsOperationUpdate
}

// fieldConflicts returns the fields that other managers own, if that is why the server refused.
func fieldConflicts(err error) []metav1.StatusCause {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict) {
		return nil
	}
	return status.ErrStatus.Details.Causes
}

func onlyClientSideConflicts(err error) bool {
	conflicts := fieldConflicts(err)
	return len(conflicts) > 0 && !slices.ContainsFunc(conflicts, func(cause metav1.StatusCause) bool {
		return !strings.Contains(cause.Message, strconv.Quote(clientSideManager))
	})
}

// emptiedByServer returns the path of a field that is empty in body, and that the server has refused as null.
func emptiedByServer(err error, body []byte) string {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || status.ErrStatus.Details == nil {
		return ""
	}
	for _, cause := range status.ErrStatus.Details.Causes {
		key := strconv.Quote(cause.Field[strings.LastIndex(cause.Field, ".")+1:])
		if strings.HasSuffix(cause.Message, `: "null"`) && (bytes.Contains(body, []byte(key+":{}")) || bytes.Contains(body, []byte(key+":[]"))) {
			return cause.Field
		}
	}
	return ""
}

// explainEmptied adds the way out to an error that comes of the server's own bug.
func explainEmptied(err error, body []byte) error {
	return fmt.Errorf("%w\nThis is a bug of server-side apply, which leaves a null where the last entry of %[2]s is removed. "+
		"Leave %[2]s out and apply, and then put it back empty", err, emptiedByServer(err, body))
}

func isMissingNamespace(err error) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && apierrors.IsNotFound(err) && status.ErrStatus.Details != nil && status.ErrStatus.Details.Kind == "namespaces"
}
