package store

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metainternalversion "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/registry/internal/limit"
)

// largeGroups pages through that many groups of 1 MiB as kube-apiserver would. The sandbox is too slow for such lists.
type largeGroups int

var padding = strings.Repeat("x", 1<<20)

func (n largeGroups) RoundTrip(r *http.Request) (*http.Response, error) {
	query := r.URL.Query()
	from, _ := strconv.Atoi(query.Get("continue"))
	size, _ := strconv.Atoi(query.Get("limit"))
	if query.Get("resourceVersion") == "0" {
		size = 0
	}
	to, next := min(from+cmp.Or(size, int(n)), int(n)), ""
	if to < int(n) {
		next = strconv.Itoa(to)
	}
	var parts []io.Reader
	for i, separator := from, `{"items":[`; i < to; i, separator = i+1, "," {
		start := fmt.Sprintf(`%s{"metadata":{"name":"%d"},"spec":{"description":"`, separator, i)
		parts = append(parts, strings.NewReader(start), strings.NewReader(padding), strings.NewReader(`"}}`))
	}
	parts = append(parts, strings.NewReader(`],"metadata":{"continue":"`+next+`"}}`))
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(io.MultiReader(parts...))}, nil
}

func storeOf(t *testing.T, groups largeGroups, budget *limit.Budget) *Store[*v1alpha1.Group] {
	scheme := runtime.NewScheme()
	require.NoError(t, v1alpha1.AddToScheme(scheme))
	client, err := rest.RESTClientFor(&rest.Config{Transport: groups, QPS: -1, ContentConfig: rest.ContentConfig{
		GroupVersion: &v1alpha1.GroupVersion, NegotiatedSerializer: serializer.NewCodecFactory(scheme),
	}})
	require.NoError(t, err)
	s, err := New(Backend{Client: client, Scheme: scheme, Lists: budget}, "groups", Strategy[*v1alpha1.Group]{})
	require.NoError(t, err)
	return s
}

func TestALargePageIsShortenedAndLosesNoItem(t *testing.T) {
	s := storeOf(t, 20, limit.NewBudget())
	first, err := s.List(t.Context(), &metainternalversion.ListOptions{Limit: 500, ResourceVersion: "0"})
	require.NoError(t, err)
	page := first.(*v1alpha1.GroupList)
	require.NotEmpty(t, page.Continue)
	second, err := s.List(t.Context(), &metainternalversion.ListOptions{Limit: 500, Continue: page.Continue})
	require.NoError(t, err)
	assert.Len(t, append(page.Items, second.(*v1alpha1.GroupList).Items...), 20)
}

func TestAListThatCannotFitIsRefused(t *testing.T) {
	_, err := storeOf(t, 97, limit.NewBudget()).List(t.Context(), nil)
	assert.ErrorContains(t, err, "set a limit")
}

func TestAListWaitsForTheMemoryThatOthersHold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := limit.NewBudget()
		other := budget.Share(t.Context())
		_, err := io.Copy(io.Discard, other.Reader(io.LimitReader(endless{}, limit.ListBytes), limit.ListBytes))
		require.NoError(t, err)

		s := storeOf(t, 20, budget)
		_, err = s.List(t.Context(), nil)
		assert.True(t, apierrors.IsTooManyRequests(err), "%v", err)

		go func() {
			synctest.Wait()
			other.Release()
		}()
		ctx, end := context.WithCancel(t.Context())
		list, err := s.List(ctx, nil)
		require.NoError(t, err)
		assert.Len(t, list.(*v1alpha1.GroupList).Items, 20)

		end()
		assert.NoError(t, other.Wait(t.Context()), "the list's share came back")
	})
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }
