package appcache

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestAnOutlineUnpacksToWhatWasPackedAndLeavesTheCacheAlone(t *testing.T) {
	at := metav1.NewTime(time.Unix(1_800_000_000, 0))
	whole := &v1alpha1.Application{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{"team": "shop"}}}
	whole.Status.History.ChangeLog = []v1alpha1.ChangeLogEntry{
		{Generation: 1, DetectedAt: at, Changes: []v1alpha1.FieldChange{{Object: "staging/Deployment/web"}, {Object: "shop/Deployment/web"}}},
		{Generation: 2, DetectedAt: at, Namespace: "shop", Summary: "The image changed."},
	}
	cached := whole.DeepCopy()
	for range 2 { // An informer may transform an object again.
		_, err := Pack(cached)
		require.NoError(t, err)
	}
	outline := []v1alpha1.ChangeLogEntry{{Generation: 2, DetectedAt: at, Namespace: "shop"}, {Generation: 1, DetectedAt: at, Namespace: "staging"}}
	assert.Equal(t, outline, cached.Status.History.ChangeLog)
	assert.NotEmpty(t, validation.ValidateAnnotations(cached.Annotations, nil))

	read, before := *cached, cached.DeepCopy()
	require.NoError(t, Unpack(&read))
	assert.Equal(t, whole, &read)
	assert.Equal(t, before, cached)
}
