#pragma once

#include "device/conditions/scifi_geometry.h"
#include "device/event_model/banks/raw_banks.h"
#include "device/event_model/hits.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// The banks' words, and after them those added for very wide clusters. The other columns are lists of words.
struct ScifiWords : Table {
  WINNOW_TABLE(ScifiWords, ScifiHits::planned_capacity);
  WINNOW_COLUMN(int, word);
  WINNOW_COLUMN(int, listed);
  WINNOW_COLUMN(int, pair);
  WINNOW_COLUMN(int, added_begin);  // for each pair
};

struct ScifiClusters : Table {
  WINNOW_TABLE(ScifiClusters, ScifiHits::planned_capacity);
  // These four columns are in the order of the banks.
  WINNOW_COLUMN(int, word);
  WINNOW_COLUMN(int, key);
  WINNOW_COLUMN(int, bin);
  WINNOW_COLUMN(int, place);
  // These two columns are sorted by bin.
  WINNOW_COLUMN(int, binned_word);
  WINNOW_COLUMN(int, binned_key);
};

struct DecodeScifi {
  WINNOW_ALGORITHM(DecodeScifi, "Turns the SciFi's clusters into sorted hits");
  WINNOW_INPUT(ScifiBanks, banks);
  WINNOW_OUTPUT(ScifiHits, scifi_hits, own_rows);
  WINNOW_WORKSPACE(ScifiWords, words);
  WINNOW_WORKSPACE(ScifiClusters, clusters);
  WINNOW_CONDITION(ScifiGeometry, scifi_geometry);
  WINNOW_PROPERTY(bool, merge_clusters, true, "",
                  "In banks of version 5, decode the two words of a wide cluster as one cluster");
  WINNOW_PROPERTY(bool, read_8_as_7, false, "",
                  "Decode banks of version 8 by the rules of version 7, as some of LHCb's simulation needs");
};

}  // namespace winnow
