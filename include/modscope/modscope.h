/* The whole of libmodscope. See libmodscope(3). */
#ifndef MODSCOPE_MODSCOPE_H
#define MODSCOPE_MODSCOPE_H

#include <modscope/analysis.h>
#include <modscope/annotations.h>
#include <modscope/base.h>
#include <modscope/dataset.h>
#include <modscope/description.h>
#include <modscope/evidence.h>
#include <modscope/exploration.h>
#include <modscope/features.h>
#include <modscope/figure_options.h>
#include <modscope/graph.h>
#include <modscope/io.h>
#include <modscope/layers.h>
#include <modscope/map.h>
#include <modscope/measure.h>
#include <modscope/optimize.h>
#include <modscope/partition.h>
#include <modscope/points.h>
#include <modscope/resolution.h>
#include <modscope/settings.h>
#include <modscope/trust.h>
#include <modscope/view.h>
#include <modscope/workspace_map.h>

#endif
