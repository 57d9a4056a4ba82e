//! The constraints that an op has beyond its row, a file for each family.

mod chlo;
mod collectives;
mod control;
mod convolution;
mod custom_call;
mod elementwise;
mod functions;
mod indexing;
mod linear;
mod quantization;
mod reductions;
mod resharding;
mod shapes;
mod sharded;
mod sharding;
mod slices;
mod window;

pub(super) use self::collectives::mesh_groups;
pub(super) use self::linear::dot_algorithm;
pub(super) use self::sharding::mesh;
use super::Check;
use super::subject::Subject;
use crate::dialect::OpKind::*;

pub(super) fn check(op: &Subject<'_>) -> Check {
    let constraints: fn(&Subject<'_>) -> Check = match op.kind {
        Module => functions::module,
        Func => functions::func,
        Call => functions::call,
        FuncReturn => functions::func_return,
        Composite => functions::composite,
        SdyMesh => functions::symbol,

        Abs | Imag | Real => elementwise::real_part,
        Add => elementwise::add,
        Clamp => elementwise::clamp,
        Compare | ChloBroadcastCompare => elementwise::compare,
        Complex | ChloBroadcastComplex => elementwise::complex,
        Select => elementwise::select,
        UniformDequantize | UniformQuantize => quantization::conversion,

        Constant | ChloConstant | SdyConstant => shapes::constant,
        Iota => shapes::iota,
        DynamicIota => shapes::dynamic_iota,
        Rng => shapes::rng,
        RngBitGenerator => shapes::rng_bit_generator,
        BitcastConvert => shapes::bitcast_convert,
        Broadcast => shapes::broadcast,
        BroadcastInDim => shapes::broadcast_in_dim,
        DynamicBroadcastInDim => shapes::dynamic_broadcast_in_dim,
        GetDimensionSize => shapes::get_dimension_size,
        SetDimensionSize => shapes::set_dimension_size,
        Reshape => shapes::reshape,
        DynamicReshape => shapes::dynamic_reshape,
        Reverse => shapes::reverse,
        Transpose => shapes::transpose,

        Concatenate => slices::concatenate,
        Pad => slices::pad,
        DynamicPad => slices::dynamic_pad,
        Slice => slices::slice,
        DynamicSlice => slices::dynamic_slice,
        DynamicUpdateSlice => slices::dynamic_update_slice,
        RealDynamicSlice => slices::real_dynamic_slice,

        Gather => indexing::gather,
        DynamicGather => indexing::dynamic_gather,
        Scatter => indexing::scatter,

        Map => reductions::map,
        Reduce => reductions::reduce,
        ReduceWindow => reductions::reduce_window,
        SelectAndScatter => reductions::select_and_scatter,
        Sort => reductions::sort,

        BatchNormGrad | BatchNormInference | BatchNormTraining => linear::batch_norm,
        Cholesky => linear::cholesky,
        Dot => linear::dot,
        DotGeneral => linear::dot_general,
        Fft => linear::fft,
        TriangularSolve => linear::triangular_solve,
        Convolution => convolution::convolution,
        DynamicConv => convolution::dynamic_conv,

        Case | If => control::conditional,
        While => control::while_loop,
        OptimizationBarrier => control::optimization_barrier,
        Tuple => control::tuple,
        GetTupleElement => control::get_tuple_element,
        AsyncStart => control::async_start,
        AsyncDone => control::async_done,
        CustomCall => custom_call::custom_call,

        PartitionId | ReplicaId => collectives::process_id,
        AllGather => collectives::all_gather,
        AllReduce | CollectiveReduce => collectives::all_reduce,
        AllToAll => collectives::all_to_all,
        CollectiveBroadcast => collectives::collective_broadcast,
        CollectivePermute => collectives::collective_permute,
        ReduceScatter => collectives::reduce_scatter,
        Infeed => collectives::infeed,
        Send => collectives::send,
        Recv => collectives::recv,

        SdyManualComputation => sharded::manual_computation,
        SdyNamedComputation => sharded::named_computation,
        SdyDataFlowEdge | SdyFuncDataFlowEdge => sharded::data_flow_edge,
        SdyPropagationBarrier => sharded::propagation_barrier,
        SdyAllGather
        | SdyAllReduce
        | SdyAllSlice
        | SdyAllToAll
        | SdyReduceScatter
        | SdyReplicatedToUnreduced
        | SdyShardedToUnreduced => resharding::collective,

        ChloBroadcastSelect => chlo::broadcast_select,
        ChloConstantLike => chlo::constant_like,
        ChloRaggedDot => chlo::ragged_dot,
        ChloTopK => chlo::top_k,
        _ => |_| Ok(()),
    };
    constraints(op)?;
    sharded::annotations(op)
}
